"""Does the page's errands at the table, and tells it of each change, off the loop's thread."""

import secrets
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import assert_never

import msgspec

from firmware.backup import open_backup, restore_files, restore_games
from firmware.backup.restoring import Places
from firmware.config.saved_rules import SavedRules, checked_rules
from firmware.errors import InputError
from firmware.panel import words
from firmware.phones import link, orders, state
from firmware.phones.commands import command_for
from firmware.phones.link import Reply
from firmware.phones.sheet import Json, sheet
from firmware.runtime.locks import borrow_devices
from firmware.runtime.loop import Loop
from firmware.storage import Store
from firmware.table import commands as do
from firmware.table.events import Event, Refusal, Refused, as_values, refused
from firmware.table.network import Network
from firmware.table.record import Place
from firmware.table.snapshot import Snapshot
from firmware.tray.clip_folder import saved_clips
from firmware.tray.clips import as_bytes, as_gif, as_jpeg, load_clip
from rules import IllegalMove
from vision import Picture

NEWS_KEPT = 8

_VIEW_WIDTH = 960
_PATIENCE_SECONDS = 5.0  # with the loop, and with the camera
_PAUSE_SECONDS, _MOST_PAUSES = 0.01, 15
_BUSY = Reply(refused="busy", text="The table is busy. Try again in a moment.")


@dataclass
class _News:
    number: int
    before: Snapshot
    now: Snapshot
    events: Sequence[Event]

    @cached_property
    def json(self) -> Json:
        return {"number": self.number} | state.news(self.before, self.now, self.events)


class Desk:
    """`always_on` is for the virtual table, whose page needs no switching on."""

    def __init__(self, loop: Loop, settings_file: Path | None, always_on: bool = False) -> None:
        self._loop, self._settings_file, self._always_on = loop, settings_file, always_on
        self._run = secrets.token_hex(3)  # the table counts its revisions afresh at each start
        self._changed = threading.Condition()
        self._changes, self._numbers = 0, count(1)
        self._snapshot = loop.snapshot
        self._news: deque[_News] = deque(maxlen=NEWS_KEPT)
        self._recorder, self._peeked = loop.camera.recorder, threading.Condition()
        self._view_picture: Picture | None = None
        self._sheet: tuple[object, bytes] = (None, b"")
        self._sheet_lock, self._files_lock = threading.Lock(), threading.Lock()
        loop.listen(self._follow)
        loop.camera.on_peek, self._recorder.on_change = self._take_view, self._note_recording

    def updates(self) -> Iterator[link.Update]:
        """One at once, and then after each change, or after a while with none."""
        folder, calibration = self._loop.settings.state_dir, self._loop.settings.calibration_file
        settings = str(self._settings_file.absolute()) if self._settings_file else None
        files = link.Files(str(folder.absolute()), str(calibration.absolute()), settings)
        while True:
            with self._changed:
                seen, snapshot, news = self._changes, self._snapshot, list(self._news)
            phones = snapshot.phones
            access = link.Access(phones.on, phones.key, phones.wifi_password, phones.code)
            yield link.Update(access, files, self._state(snapshot, news) if self._is_on else None)
            with self._changed:
                if self._changes == seen:
                    self._changed.wait(link.BEAT_SECONDS)
            self._let_the_oled_go_first()

    def serve(self, errand: link.Errand) -> Reply:
        try:
            if isinstance(errand, link.Reached):
                self.note_network(errand.network)
                return Reply()
            if not self._is_on:
                return Reply(refused="off", text="Phones are switched off at the box.")
            match errand:
                case link.Do(order):
                    return self._do(order)
                case link.GetSheet():
                    return Reply(self._current_sheet())
                case link.GetRules():
                    return Reply(msgspec.json.encode(state.all_rules(self._snapshot)))
                case link.GetPicture(name):
                    jpegs = (each.jpeg for each in self._recorder.stills if each.name == name)
                    return _picture(next(jpegs, None), "That picture is no longer kept.")
                case link.GetClip():
                    return self._clip(errand)
                case link.GetView():
                    return self._view()
                case link.Restore():
                    return self._restore(errand)
                case _:
                    assert_never(errand)
        except InputError as error:
            return Reply(refused="invalid", text=str(error))
        except Refusal as refusal:
            return self._refusal(refusal.event)
        except IllegalMove as error:
            return self._refusal(refused(error))

    def note_network(self, network: Network | None) -> None:
        if network != self._loop.phone_keys.network:
            self._loop.phone_keys.network = network
            self._loop.refresh()

    @property
    def _is_on(self) -> bool:
        return self._always_on or self._snapshot.phones.on

    def _follow(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        before = self._snapshot
        with self._changed:
            self._snapshot = snapshot
            is_news = _asked(before) != _asked(snapshot) or events
            if is_news and self._is_on:
                self._news.append(_News(next(self._numbers), before, snapshot, events))
            shown = replace(before, activity=snapshot.activity)
            if (self._is_on and (events or shown != snapshot)) or before.phones != snapshot.phones:
                self._note_change()

    def _note_change(self) -> None:
        with self._changed:
            self._changes += 1
            self._changed.notify_all()

    def _note_recording(self) -> None:
        if self._is_on:
            self._note_change()

    def _take_view(self, picture: Picture) -> None:
        with self._peeked:
            self._view_picture = picture
            self._peeked.notify_all()

    def _find_picture(self, places: Sequence[Place]) -> Json | None:
        """With a ring for each die."""
        if not (still := self._recorder.find(places)):
            return None
        width, height = still.size
        rings = [(p.face, p.x / width, p.y / height, p.size / width) for p in places]
        return {"name": still.name, "marks": [[round(part, 3) for part in ring] for ring in rings]}

    def _let_the_oled_go_first(self) -> None:
        """Python runs one thread at a time, and a player at the buttons is waiting."""
        for _ in range(_MOST_PAUSES):
            time.sleep(_PAUSE_SECONDS)
            if self._loop.oled.worker.started is None:
                return

    def _revision(self, snapshot: Snapshot) -> str:
        return f"{self._run}-{snapshot.revision}"

    def _state(self, snapshot: Snapshot, news: list[_News]) -> bytes:
        about = {"revision": self._revision(snapshot), "news": [each.json for each in news]}
        return msgspec.json.encode(
            state.state(snapshot, self._find_picture, self._recorder.clips) | about
        )

    def _current_sheet(self) -> bytes:
        with self._sheet_lock:  # so that twelve phones cost one sheet
            snapshot = self._snapshot
            if not snapshot.record:
                raise Refusal("no_game")
            version = snapshot.revision, snapshot.record.marks, self._recorder.stills[-1:]
            if self._sheet[0] != version:
                about = {"revision": self._revision(snapshot)}
                turns = sheet(snapshot.record, self._find_picture)
                self._sheet = version, msgspec.json.encode(turns | about)
            return self._sheet[1]

    def _do(self, order: orders.Order) -> Reply:
        snapshot = self._snapshot
        if isinstance(order, orders.ForTheGame) and order.revision != self._revision(snapshot):
            raise Refusal("stale")
        if isinstance(order, orders.SaveRules | orders.DeleteRules):
            return self._change_rules(order)
        return self._ask(do.Request(command_for(order, snapshot), snapshot.revision))

    def _ask(self, request: do.Request) -> Reply:
        outcome = self._loop.ask(request)
        try:
            events = outcome.result(_PATIENCE_SECONDS)
        except TimeoutError:
            # Or it would be done after the phone was told that it was not.
            events = None if outcome.cancel() else outcome.result()
        if events is None:
            return _BUSY
        if refusal := next((event for event in events if isinstance(event, Refused)), None):
            return self._refusal(refusal)
        done = {"events": [*map(as_values, events)], "revision": self._revision(self._snapshot)}
        return Reply(msgspec.json.encode(done))

    def _refusal(self, refused: Refused) -> Reply:
        notice = words.notice(refused, self._snapshot.game)
        assert notice
        text = " ".join(f"{line}." for line in (notice.title, notice.detail) if line)
        return Reply(refused=refused.code, text=text)

    def _change_rules(self, order: orders.SaveRules | orders.DeleteRules) -> Reply:
        with self._files_lock:
            saved = SavedRules(self._loop.settings.state_dir)
            if isinstance(order, orders.DeleteRules):
                saved.delete(order.name)
                self._loop.refresh()
                return Reply()
            saved.save(rules := checked_rules(order.values))
        self._loop.refresh()
        return self._ask(do.Request(do.SetPreference("rules", rules), self._snapshot.revision))

    def _view(self) -> Reply:
        if prompt := self._snapshot.calibrating:
            drawn = None if prompt.picture is None else as_jpeg(prompt.picture, _VIEW_WIDTH)
            return _picture(drawn, "The camera is being calibrated.")
        if self._loop.oled.asleep:  # and so is the camera
            self._ask(do.Request(do.Wake(), self._snapshot.revision))
        with self._peeked:
            self._loop.camera.peek()
            picture = self._view_picture if self._peeked.wait(_PATIENCE_SECONDS) else None
        view = None if picture is None else as_jpeg(picture, _VIEW_WIDTH)
        return _picture(view, "No picture: the camera is off, or the tray is not still.")

    def _clip(self, errand: link.GetClip) -> Reply:
        for path in saved_clips(self._loop.settings.state_dir):
            if path.stem == errand.name:
                clip = load_clip(path)
                return Reply(as_gif(clip) if errand.as_gif else as_bytes(clip))
        return Reply(refused="missing", text="That clip is no longer kept.")

    def _restore(self, errand: link.Restore) -> Reply:
        """As `tenk restore` does: the table pauses, and then reads its game again."""
        settings, folder = self._loop.settings, self._loop.settings.state_dir
        own = self._settings_file or folder / "settings.toml"
        try:
            with self._files_lock, tempfile.NamedTemporaryFile(buffering=0) as file:
                file.write(errand.backup)
                with (
                    borrow_devices(folder),
                    closing(open_backup(Path(file.name))) as backup,
                    closing(Store(folder)) as store,
                ):
                    games = restore_games(backup, store)
                    places = Places(folder, own, settings.calibration_file)
                    files = restore_files(backup.files, places, errand.replace)
        except OSError as error:
            raise InputError(f"the backup was not restored whole: {error.strerror}") from None
        finally:
            self._loop.refresh()
        fates = [
            {"file": each.place.name, "outcome": each.fate, "other": each.other and str(each.other)}
            for each in files
        ]
        return Reply(msgspec.json.encode({"games": dict(games), "files": fates}))


def _asked(snapshot: Snapshot) -> object:
    """What is worth saying though no event comes with it."""
    return snapshot.question, snapshot.faults, snapshot.calibrating and snapshot.calibrating.code


def _picture(jpeg: bytes | None, missing: str) -> Reply:
    return Reply(jpeg) if jpeg else Reply(refused="missing", text=missing)
