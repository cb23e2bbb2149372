"""Utterances of seeded games are read back as text, and each claim is held to the rules or the search."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from random import Random
from time import monotonic

import pytest

from kinarow.engine.options import parse_options
from kinarow.engine.personalities import find_voice, personalities
from kinarow.engine.personalities.topics import Part, Topic
from kinarow.engine.personalities.voice import read_voice
from kinarow.engine.player import EnginePlayer
from kinarow.protocol.comments import Comment
from kinarow.protocol.messages import Info, Prepare, Turn
from kinarow.protocol.notation import column_name, parse_game
from kinarow.protocol.rules import Position, Side, Square

NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NUMBER = rf"(?:{'|'.join(NUMBERS)}|[+-]?\d+(?:,\d\d\d)*)"
SQUARES = ("square", "theirs", "target", "other", "start", "end")
PATTERNS = {
    **dict.fromkeys(SQUARES, r"[a-z]{1,2}\d\d?"),
    **dict.fromkeys(("k", "count", "points", "score", "depth", "nodes"), NUMBER),
    "moves": rf"one move|(?!one){NUMBER} moves",
    "words": rf"(?!one){NUMBER} words",
    "ago": rf"(?!one){NUMBER} moves ago",
    "times": rf"twice|(?!one|two){NUMBER} times",
    "direction": "row|column|diagonal",
    "quote": "[a-z' ]+",
}
STEPS = {"row": [(0, 1)], "column": [(1, 0)], "diagonal": [(1, 1), (1, -1)]}
REMARKS = {
    "Hello there.": Topic.GREETING,
    "Ha! You can\N{RIGHT SINGLE QUOTATION MARK}t win.": Topic.BOAST,
    "Nice move!": Topic.PRAISE,
    "Uh oh.": Topic.GLOOM,
    "You stink.": Topic.INSULT,
    "Is it my turn?": Topic.QUESTION,
    "That was not a good move at all.": Topic.CHATTER,
    "\x1b[2J<script>{square} zzz zzz zzz zzz": Topic.CHATTER,
}


@dataclass
class Ply:
    before: Position
    square: Square
    info: Info
    remark: str | None
    utterance: str

    @property
    def after(self):
        return self.before.play(self.square)


@cache
def readers(personality):
    voice = read_voice(find_voice(personality))
    patterns = PATTERNS | {name: "|".join(map(re.escape, words)) for name, words in voice.lists.items()}
    found = []
    for topic, lines in voice.lines.items():
        for line in lines:
            pieces = re.split(r"\{(\w+)\}", line)
            slots = [slot.lower() for slot in pieces[1::2]]
            pieces[::2] = map(re.escape, pieces[::2])
            pieces[1::2] = [f"((?i:{patterns[slot]}))" for slot in slots]
            found.append((topic, slots, re.compile("".join(pieces) + "(?: |$)")))
    return found


def read_back(personality, text):
    """The lines that make up an utterance, each as its topic, its slots' words and its text."""
    if not text:
        return []
    for topic, slots, pattern in readers(personality):
        if (found := pattern.match(text)) and (
            rest := read_back(personality, text[found.end() :])
        ) is not None:
            said = set(zip(slots, map(str.lower, found.groups()), strict=True))
            assert len(said) == len(set(slots))
            return [(topic, dict(said), found[0].strip()), *rest]
    return None


def value_of(slot, words, rows):
    if slot in SQUARES:
        letters = words.rstrip("0123456789")
        return Square(rows - int(words.removeprefix(letters)), [*map(column_name, range(64))].index(letters))
    if slot not in PATTERNS or slot in ("direction", "quote"):
        return words
    number = words.replace("twice", "two").split()[0]
    return NUMBERS.index(number) if number in NUMBERS else int(number.replace(",", ""))


def wins(position, side):
    position = replace(position, side=side)
    return {square for square in position.legal_moves() if position.play(square).line_through(square)}


def reachable(position):
    if not position.gravity:
        return set(position.legal_moves())
    return {Square(row, top.column) for top in position.legal_moves() for row in range(top.row + 1)}


def open_lines(position, side, direction):
    free = reachable(position)
    for row, column, (down, right) in product(
        range(position.rows), range(position.columns), STEPS[direction]
    ):
        line = [Square(row + n * down, column + n * right) for n in range(position.k)]
        if all(square in free or (square in position and position[square] == side) for square in line):
            yield line


def fullest(position, side, direction, square):
    lines = (line for line in open_lines(position, side, direction) if square in line)
    return max(sum(position[square] == side for square in line) for line in lines)


def is_block(ply):
    return ply.square in wins(ply.before, ply.before.side.opponent)


def expected_reply(ply):
    return ply.info.line[1] if len(ply.info.line or ()) > 1 else None


def is_true(topic, plies, **said):
    """Whether a line holds of the last ply. A slot that the line does not use claims nothing."""
    now, mine = plies[-1], plies[::-2][::-1]
    theirs = plies[-2] if len(plies) > 1 else None
    last = mine[-2] if len(mine) > 1 else None
    before, after, info, square = now.before, now.after, now.info, now.square
    me, you = before.side, after.side

    def says(**values):
        return all(said.get(slot, value) == value for slot, value in values.items())

    def recalls(ply):
        return says(target=ply.square, ago=len(plies) - 1 - plies.index(ply))

    def threatens():
        threats = wins(after, me)
        return (
            not wins(after, you) and not wins(before, me) and len(threats) == 1 and says(target=min(threats))
        )

    if not says(square=square, k=before.k, theirs=theirs and theirs.square):
        return False
    match topic:
        case Topic.ECHO:
            return now.remark in [ply.remark for ply in mine[:-1]]
        case Topic.SILENCE:
            return len(mine) >= 4 and not any(ply.remark for ply in mine[-4:])
        case _ if topic.part is Part.REPLY:
            heard = now.remark.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
            is_quoted = said.get("quote", "") in heard
            return REMARKS[now.remark] is topic and is_quoted and says(words=len(heard.split()))
        case Topic.MISSED:
            return any(says(target=target) for target in wins(theirs.before, you))
        case Topic.IGNORED:
            return wins(theirs.before, me) == {square}
        case Topic.PARRIED:
            return wins(theirs.before, me) == {theirs.square}
        case Topic.EXPECTED:
            return expected_reply(last) == theirs.square
        case Topic.SURPRISE:
            return expected_reply(last) not in (None, theirs.square) and says(target=expected_reply(last))
        case Topic.WIN:
            start, *_, end = after.line_through(square)
            name = "row" if start.row == end.row else "column" if start.column == end.column else "diagonal"
            return says(start=start, end=end, direction=name)
        case Topic.DRAW:
            return after.is_full() and not after.winner()
        case Topic.DOOMED:
            return not after.winner() and any(says(target=target) for target in wins(after, you))
        case Topic.FORK:
            pairs = product(wins(after, me), repeat=2)
            return not wins(after, you) and any(a != b and says(target=a, other=b) for a, b in pairs)
        case Topic.COUNTER:
            return is_block(now) and threatens()
        case Topic.THREAT:
            return threatens()
        case Topic.BLOCK:
            return is_block(now) and not wins(after, you)
        case Topic.OPENING:
            return len(mine) == 1
        case Topic.TRAP:
            floating = replace(after, gravity=False)
            waiting = wins(floating, me) & reachable(after) - set(after.legal_moves())
            return any(says(target=target) for target in waiting - wins(replace(before, gravity=False), me))
        case Topic.BUILD | Topic.SPOIL:
            position, side = (after, me) if topic is Topic.BUILD else (before, you)
            names = [
                name for name in STEPS if any(square in line for line in open_lines(position, side, name))
            ]
            counts = {name: fullest(position, side, name, square) for name in names}
            return any(count >= 2 and says(count=count, direction=name) for name, count in counts.items())
        case Topic.CENTRE:
            return abs(square.row - (after.rows - 1) / 2) < 1 > abs(square.column - (after.columns - 1) / 2)
        case Topic.FORBIDDEN:
            target = said["target"]
            return (
                after[target] == "-"
                and abs(target.row - square.row) + abs(target.column - square.column) == 1
            )
        case Topic.EDGE:
            return square.row in (0, after.rows - 1) or square.column in (0, after.columns - 1)
        case Topic.BESIDE:
            return all(abs(a - b) <= 1 for a, b in zip(square, theirs.square, strict=True))
        case Topic.BLUNDER:
            was_winning = last.info.plies and last.info.score > 0
            is_new = not was_winning and expected_reply(last) != theirs.square
            return is_new and is_true(Topic.WINNING, plies, **said)
        case Topic.WINNING:
            return info.score > 0 and info.plies == 1 + 2 * said["moves"]
        case Topic.LOSING:
            return info.score < 0 and info.plies == 2 * said["moves"]
        case Topic.DEAD:
            return not any(any(open_lines(after, side, name)) for side in Side for name in STEPS)
        case Topic.DRAWN:
            return info.score == 0 and info.depth >= len(reachable(before))
        case Topic.RISE | Topic.FALL:
            change = (info.score - last.info.score) * (1 if topic is Topic.RISE else -1)
            return info.plies is last.info.plies is None and change >= 200 and says(points=change)
        case Topic.AHEAD | Topic.BEHIND:
            lead = info.score * (1 if topic is Topic.AHEAD else -1)
            return info.plies is None and info.nodes >= 1000 and lead >= 200 and says(points=lead)
        case Topic.LEVEL:
            return abs(info.score) <= 60 and info.nodes >= 1000 and says(score=info.score)
        case Topic.PREDICT:
            return said["target"] == expected_reply(now) and said["target"] in after.legal_moves()
        case Topic.SEARCH:
            return info.depth >= 2 and says(depth=info.depth, nodes=info.nodes)
        case Topic.COMEBACK:
            return info.score >= 200 and any(
                ply.info.score <= -200 and recalls(ply) for ply in mine[:-1] if ply.info.score
            )
        case Topic.RECALL_BLOCK:
            return any(recalls(ply) and is_block(ply) for ply in mine[:-1])
        case Topic.RECALL_PARRY:
            return any(recalls(ply) and is_block(ply) for ply in plies[-2::-2])
        case Topic.RECALL_OPENING:
            return recalls(mine[0])
        case Topic.BLOCK_TALLY:
            return said["times"] == sum(map(is_block, mine))
        case Topic.GUESS_TALLY:
            guesses = [plies[plies.index(ply) + 1].square == expected_reply(ply) for ply in mine[:-1]]
            return said["times"] == sum(guesses)
        case Topic.COUNTDOWN:
            return said["count"] == len(reachable(after))
        case Topic.LONG_GAME:
            return said["count"] == sum(row.count("X") + row.count("O") for row in after.board)
    return topic in (Topic.MOVE, Topic.ASIDE)


def check(personality, plies):
    """Checks a whole game of one engine against itself, and counts the topics."""
    topics, sentences = Counter(), []
    for number, ply in enumerate(plies, 1):
        lines = read_back(personality, ply.utterance)
        assert lines, ply
        assert any(topic.is_about_position for topic, _, _ in lines), ply
        for topic, slots, text in lines:
            said = {slot: value_of(slot, words, ply.before.rows) for slot, words in slots.items()}
            assert is_true(topic, plies[:number], **said), (topic, ply)
            topics[topic] += 1
            sentences.append(text)
        if ply.after.why_over():
            assert {Topic.WIN, Topic.DRAW} & {topic for topic, _, _ in lines}, ply
    assert len(set(sentences)) == len(sentences)
    return topics


def prepared(personality, start, seed, strength="nodes=3000"):
    player = EnginePlayer(parse_options(f"personality={personality},{strength}"), lambda *news: None)
    assert player.prepare(Prepare(start.board, start.k, start.gravity, start.side, 60_000, seed)).ready
    return player


def play(player, position, seed, slips):
    """A game in which a share of the moves, `slips`, is random and gets its words from `comment`."""
    random, plies = Random(seed), []
    talk = random.choice([0, 0.5])
    while not position.why_over():
        remark = random.choice([*REMARKS]) if random.random() < talk else None
        if random.random() < slips:
            square = random.choice(position.legal_moves())
            # Scores that leap about bring up the swings and comebacks that good play seldom has.
            info = random.choice([Info(), Info(2, 5000, random.randint(-500, 500), (square,))])
            move = Comment(position.board, position.side, *square, remark, info)
            utterance = player.comment(move).utterance
        else:
            player.arrived = monotonic()
            move = player.move(Turn(position.board, position.side, 60_000, remark))
            square, info, utterance = move.square, move.info, move.utterance
        plies.append(Ply(position, square, info, remark, utterance))
        position = position.play(square)
    return plies


def odd_board(random):
    """Any shape and k, with forbidden squares and stones already placed, with gravity or without."""
    while True:
        rows, columns = random.randint(1, 8), random.randint(2, 8)
        board = tuple("".join(random.choices(".-XO", [24, 2, 1, 1], k=columns)) for _ in range(rows))
        k, gravity = random.randint(2, min(6, max(rows, columns))), random.random() < 0.5
        position = Position(board, k, gravity, random.choice([*Side]))
        if not (position.why_over() or position.why_unwinnable()):
            return position


@cache
def topics_checked(personality):
    random, topics = Random(personality), Counter()
    games = [*map(parse_game, ("tictactoe", "diamond", "connect4", "connect4", "cassini", "9x9:5", "gomoku"))]
    games += [odd_board(random) for _ in range(10)]
    for start, slips in product(games, (0.0, 0.3)):
        seed = random.randrange(2**32)
        topics += check(personality, play(prepared(personality, start, seed), start, seed, slips))
    return topics


@pytest.mark.parametrize("personality", personalities())
def test_every_claim_is_true_and_nothing_is_said_twice(personality):
    assert topics_checked(personality).total() > 500


@pytest.mark.parametrize("level", [1, 3, 5])
def test_a_lower_level_claims_nothing_false_and_judges_no_reply(level):
    topics = Counter()
    for seed, start in enumerate(map(parse_game, ("diamond", "connect4", "9x9:5") * 2)):
        topics += check("geek", play(prepared("geek", start, seed, f"level={level}"), start, seed, slips=0))
    assert topics.total() > 50
    assert not topics.keys() & {Topic.BLUNDER, Topic.SURPRISE}


def test_those_games_bring_up_every_topic():
    assert set(sum(map(topics_checked, personalities()), Counter())) == set(Topic)


def test_a_false_claim_would_be_caught():
    start = parse_game("tictactoe")
    (first, *_) = play(prepared("sage", start, 1), start, 1, slips=0)
    with pytest.raises(AssertionError):
        check("sage", [replace(first, utterance="The gong is at a1. I have raised the mallet.")])


def test_a_new_game_is_noticed_without_a_new_prepare():
    start = parse_game("connect4")
    player = prepared("geek", start, 1)
    games = [play(player, start, seed, slips=0.2) for seed in range(4)]
    assert all(check("geek", plies)[Topic.OPENING] for plies in games)


@pytest.mark.parametrize("personality", personalities())
def test_a_dead_game_is_announced_and_not_harped_on(personality):
    position = Position(("X.O.X.O", "O.X.O.X") * 2, 5)
    player, topics = prepared(personality, parse_game("4x7:5"), 1), Counter()
    for square in position.legal_moves():
        utterance = player.comment(Comment(position.board, position.side, *square)).utterance
        topics.update(topic for topic, _, _ in read_back(personality, utterance))
        position = position.play(square)
    assert topics[Topic.DEAD] == 1


def test_a_seed_repeats_the_words_and_another_changes_them():
    start = parse_game("fiar")
    first, again, other = (
        [ply.utterance for ply in play(prepared("wimp", start, seed), start, 0, slips=1)]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_game_of_thousands_of_moves_never_repeats_itself():
    position = parse_game("48x48:40")
    player, squares, said = prepared("paranoid", position, 1), position.legal_moves(), set()
    Random(1).shuffle(squares)
    for square in squares:
        said.add(player.comment(Comment(position.board, position.side, *square)).utterance)
        position = position.play(square)
    assert len(said - {""}) == len(squares)
