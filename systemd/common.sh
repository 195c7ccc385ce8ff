# What install and uninstall must agree on.
# shellcheck shell=bash disable=SC2034

PROGRAM=/opt/tenk
COMMAND=/usr/local/bin/tenk
SETTINGS=/etc/tenk/settings.toml
STATE=/var/lib/tenk
UNIT=/etc/systemd/system/tenk.service
POWER_RULE=/etc/polkit-1/rules.d/50-tenk.rules
PHONES_USER=tenk-phones
PHONES_UNIT=/etc/systemd/system/tenk-phones.service
PHONES_CACHE=/var/cache/tenk-phones
WIFI_RULE=/etc/polkit-1/rules.d/50-tenk-phones.rules
WIFI_PROFILE=/etc/NetworkManager/system-connections/tenk-phones.nmconnection
MODULES=/etc/modules-load.d/tenk.conf
USER_DROP_IN=$UNIT.d/user.conf
BOOT_CONFIG=/boot/firmware/config.txt

I2C_BEGINS='# Ten Thousand dice table: begin'
I2C_ENDS='# Ten Thousand dice table: end'
SPEAKER_OVERLAY=dtoverlay=max98357a

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

require_root() {
    [ "$(id -u)" = 0 ] || fail "this needs root: sudo make $(basename "$0")"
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

reload_profiles() {
    if systemd_is_running && systemctl --quiet is-active NetworkManager.service; then
        nmcli connection reload
    fi
}

# The functions below take the path of config.txt. A Pi with half of that file does not
# boot, so they write the new one beside it and then rename it.

# Adds our lines, unless they are there already, perhaps with a slower speed that a long wire needs.
turn_on_i2c() {
    grep -q "^$I2C_BEGINS" "$1" && return
    {
        awk 1 "$1"  # with its last line ended
        printf '%s\n' "$I2C_BEGINS" '[all]' 'dtparam=i2c_arm=on,i2c_baudrate=400000' "$I2C_ENDS"
    } > "$1.new"
    put_in_place "$1"
}

# Among our lines, so that restore_i2c takes it away too.
turn_on_speaker() {
    grep -q "^$SPEAKER_OVERLAY" "$1" && return
    sed "/^$I2C_ENDS/i $SPEAKER_OVERLAY" "$1" > "$1.new"
    put_in_place "$1"
}

restore_i2c() {
    grep -qs "^$I2C_BEGINS" "$1" && grep -q "^$I2C_ENDS" "$1" || return 0
    # [all] stays if lines follow, which would otherwise fall under the section before ours.
    sed -e "/^$I2C_BEGINS/,/^$I2C_ENDS/{ /^$I2C_ENDS/!d; \$d; s/.*/[all]/ }" "$1" > "$1.new"
    put_in_place "$1"
}

put_in_place() {
    sync "$1.new"
    mv "$1.new" "$1"
    sync "$(dirname "$1")"
}
