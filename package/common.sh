# What the package's scripts must agree on.
# shellcheck shell=bash disable=SC2034

PROGRAM=/opt/tenk
SETTINGS=/etc/tenk/settings.toml
STATE=/var/lib/tenk
UNITS=(tenk-update.service tenk.service tenk-phones.service)
PHONES_USER=tenk-phones
USER_DROP_IN=/etc/systemd/system/tenk.service.d/user.conf
BOOT_CONFIG=/boot/firmware/config.txt
NO_CLOUD_INIT=/etc/cloud/cloud-init.disabled
NO_CLOUD_INIT_MARK='Switched off by the package tenk.'

OURS_BEGIN='# Ten Thousand dice table: begin'
OURS_END='# Ten Thousand dice table: end'
SPEAKER_OVERLAY=dtoverlay=max98357a

fail() {
    echo "tenk: $*" >&2
    exit 1
}

# Whether this name is a person's login, and not one of the system's users.
is_login() {
    local number
    number=$(id -u "$1" 2> /dev/null) && [ "$number" -ge 1000 ]
}

# The service must not have a person's rights, and a person may well be called tenk.
service_user() {
    if is_login tenk; then echo tenk-table; else echo tenk; fi
}

# Not so in a chroot, where a card's image is being prepared.
systemd_is_running() {
    [ -d /run/systemd/system ]
}

reload_network() {
    if systemd_is_running && systemctl --quiet is-active NetworkManager.service; then
        nmcli general reload conf
        nmcli connection reload
    fi
}

# The functions below take the path of config.txt. A Pi with half of that file does not
# boot, so they write the new one beside it and then rename it.

# Adds our lines, unless they are there already. Those may have a slower speed that a long wire
# needs, or lack SPI because a button is on one of its pins.
turn_on_buses() {
    grep -q "^$OURS_BEGIN" "$1" && return
    {
        awk 1 "$1"  # with its last line ended
        printf '%s\n' "$OURS_BEGIN" '[all]' 'dtparam=i2c_arm=on,i2c_baudrate=400000' \
            'dtparam=spi=on' "$OURS_END"
    } > "$1.new"
    put_in_place "$1"
}

# Among our lines, so that restore_config takes it away too.
turn_on_speaker() {
    grep -q "^$SPEAKER_OVERLAY" "$1" && return
    sed "/^$OURS_END/i $SPEAKER_OVERLAY" "$1" > "$1.new"
    put_in_place "$1"
}

restore_config() {
    grep -qs "^$OURS_BEGIN" "$1" && grep -q "^$OURS_END" "$1" || return 0
    # [all] stays if lines follow, which would otherwise fall under the section before ours.
    sed -e "/^$OURS_BEGIN/,/^$OURS_END/{ /^$OURS_END/!d; \$d; s/.*/[all]/ }" "$1" > "$1.new"
    put_in_place "$1"
}

put_in_place() {
    sync "$1.new"
    mv "$1.new" "$1"
    sync "$(dirname "$1")"
}
