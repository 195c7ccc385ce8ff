import pytest

from hardware import DeviceError
from hardware.power import power_off


@pytest.fixture(autouse=True)
def systemctl(tmp_path, monkeypatch):
    """Leaves nothing else on the PATH, so that no test can reach the real one."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(script):
        (tmp_path / "systemctl").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "systemctl").chmod(0o755)

    return write


def test_it_asks_systemd_and_waits_for_no_password(systemctl, tmp_path):
    systemctl(f'echo "$@" > {tmp_path}/asked')
    power_off()
    assert {"poweroff", "--no-ask-password"} <= set((tmp_path / "asked").read_text().split())


def test_a_refusal_is_one_line(systemctl):
    systemctl("echo Access denied >&2; echo See the logs >&2; exit 1")
    with pytest.raises(DeviceError, match=r"\Acannot power off: Access denied\Z"):
        power_off()


def test_a_computer_without_systemd():
    with pytest.raises(DeviceError, match="systemctl: No such file"):
        power_off()
