# Rigs that run the real libraries, systemd and the installer without a Pi. They need root on
# x86-64 Debian, and change nothing on it but its apt packages and $(ROOTS).
export ROOTS ?= /var/tmp/tenk-rigs

.PHONY: ci install gpio wifi clean

ci: $(ROOTS)/camera.built
	./isolated ./run container camera

# With PHOTO=FILE FACES=1,2,5 it reads that photo, and not one of the virtual tray.
install: $(ROOTS)/bookworm-arm64.built $(ROOTS)/trixie-arm64.built
	./isolated ./run chroot bookworm-arm64
	./isolated ./run chroot trixie-arm64

gpio: $(ROOTS)/gpio.built $(ROOTS)/kernel.built
	./isolated ./run machine gpio

wifi: $(ROOTS)/wifi.built $(ROOTS)/kernel.built
	./isolated ./run machine wifi

clean:
	rm -rf --one-file-system $(ROOTS)

$(ROOTS)/%-arm64.built: TOOLS = qemu-user-static
$(ROOTS)/gpio.built $(ROOTS)/wifi.built: TOOLS = e2fsprogs qemu-system-x86

$(ROOTS)/%.built: build-root
	./need-packages debian-archive-keyring mmdebstrap systemd-container $(TOOLS)
	rm -f $@
	./isolated ./build-root $* $(ROOTS)/$*
	touch $@
