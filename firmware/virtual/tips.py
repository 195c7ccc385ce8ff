"""What the page tells a newcomer: what has just happened, and what to do next."""

from firmware.panel.dialogs import Dialog
from firmware.state.tabletop import Scene, Tip
from firmware.table.passing import after_bank
from firmware.table.snapshot import Hint, Snapshot
from firmware.virtual.plans import legal_counters
from firmware.words import board, dice_count, faces
from rules import Counters, Game, Outcome, Phase, counter_choices, without

WHEN_OFF = Tip("The box is off.", "Switch it on, and the game resumes.", "throw")


def tip_for(snapshot: Snapshot, scene: Scene, dialog: Dialog | None) -> Tip:
    game = snapshot.game
    if dialog or not game:
        return Tip("", "Pick an answer to go on.")
    if any(fault.code == "no_camera" for fault in snapshot.faults):
        return Tip("The camera is gone.", "Plug it in, or score by hand on the board.")
    if game.phase is Phase.OVER and not snapshot.winners:
        return Tip("A turn with a ? could change the winner.", "Press ROLL to settle it.", "roll")
    if game.phase is Phase.OVER:
        return Tip(f"{board.winners(game)}.", "Play again, or begin a new game.", "throw")
    if game.player.computer and snapshot.computer_waits:
        return Tip(f"{game.player.name} is waiting.", "Press ROLL to let it play on.", "roll")
    if game.player.computer:
        news = f"{game.player.name} has {game.turn_points:,}." if game.mid_turn else _ending(game)
        return Tip(news, f"{game.player.name} plays by itself. ROLL hurries it.")
    if scene.unread or scene.moving:
        return _for_unread(scene, snapshot.preferences.hands_free)
    if game.counters:
        return _in_turn(game, game.counters, scene, snapshot.hint)
    return _before_turn(game, scene)


def _for_unread(scene: Scene, hands_free: bool) -> Tip:
    what = "the photo" if scene.source == "photo" else "the dice"
    if scene.disputed and any(die.role == "counter" for die in scene.tray):
        return Tip("This throw is not scored.", "Pick each counter out, then press ROLL.")
    if scene.disputed:
        other = "take it back" if scene.source in ("virtual", "photo") else "throw again"
        return Tip("This throw is not scored.", f"Press ROLL to try again, or {other}.", "roll")
    if hands_free or not scene.unread:
        return Tip("", f"The table is watching {what}.")
    return Tip("", f"Press ROLL, and the table reads {what}.", "roll")


def _before_turn(game: Game, scene: Scene) -> Tip:
    name = game.player.name
    if game.phase is Phase.ORDER:
        news = "A tie." if game.player.order_throws else "The highest die starts."
        return Tip(
            news, f"{name} throws one die. Or pick a name to start with that player.", "throw"
        )
    turn = f"{name} has one last turn." if game.phase is Phase.FINAL else f"{name} is next."
    where = " in view of the camera" if scene.source == "webcam" else ""
    return Tip(_ending(game), f"{turn} Throw {dice_count(game.rules.dice)}{where}.", "throw")


def _ending(game: Game) -> str:
    is_bust = game.ending is not None and game.ending.outcome is Outcome.BUST
    none_scored = bool(game.dice) and not counter_choices(game.dice, game.rules)
    return "No die scored, so " * (is_bust and none_scored) + board.ending(game)


def _in_turn(game: Game, best: Counters, scene: Scene, hint: Hint | None) -> Tip:
    if scene.kept and not legal_counters(game, scene.kept):
        idle = min((without(scene.kept, each.dice) for each in game.choices), key=len)
        back = "Pick a kept die to put it back."
        if idle:
            return Tip(f"Kept like this, {faces(idle)} would not score.", back)
        return Tip("These score only with the rest of their set.", f"Keep those too. {back}")
    kept = (scene.kept and legal_counters(game, scene.kept)) or best
    total = game.set_aside + kept.points
    news = f"Keeping {faces(kept.dice)} scores {kept.points:,}"
    news += f", which makes {total:,}." if game.set_aside else "."
    if hint:
        return Tip(news, board.coached(hint, game), "throw" if hint.throw else "bank")
    if kept.dice == game.dice:
        again = f"Every die scored: hot dice! Throw all {game.rules.dice} again"
        bank = f", or bank {total:,}." if after_bank(game) else ", as the rules demand."
        return Tip(news, again + bank, "throw")
    keep = "Pick the dice to keep" if scene.source == "virtual" else "Set the scoring dice aside"
    throw = "Throw the rest" if scene.kept else f"{keep}, and throw the rest"
    if after_bank(game):
        return Tip(news, f"{throw} for more, and risk it all; or bank {game.turn_points:,}.")
    if game.turn_points < game.least_to_bank:
        first = "first " if game.least_to_bank > game.rules.least_bank else ""
        return Tip(news, f"{throw}: a {first}bank needs {game.least_to_bank:,}.", "throw")
    return Tip(news, f"{throw}.", "throw")
