"""Plays a game through the client that openapi-python-client makes: play.py COMMAND STORE."""

import json
import os
import secrets
import subprocess
import sys
import time

from amerikaner_client import AuthenticatedClient, models
from amerikaner_client.api.default import act, create_game, get_game, get_log, get_view

Action = models.ActionType0 | models.ActionType1 | models.ActionType2 | models.ActionType3 | models.ActionType4


def choose(seen: models.Seen) -> Action | None:
    """Passes in every auction, so that a bot declares, and plays the first card that it may."""
    match seen.lovlige:
        case models.LegalType1(spiller=seat):
            return models.ActionType0(type_="BUD", spiller=seat, bud=models.BidType1.PASS)
        case models.LegalType4(spiller=seat, kort=cards):
            return models.ActionType3(type_="SPILL", spiller=seat, kort=cards[0])
        case models.LegalType5():
            return models.ActionType4(type_="NESTE")
    return None


def play(address: str, token: str) -> None:
    operator = AuthenticatedClient(address, token)
    bot = models.Wish(bot="greedy")
    game = models.CreateGame(regler=models.Rules(antall_runder=2), spillere=["Åse", bot, bot, bot])
    created = create_game.sync(client=operator, body=game)
    assert isinstance(created, models.Created) and created.tokens[0], created
    seat, moves, end = AuthenticatedClient(address, created.tokens[0]), 0, time.monotonic() + 120
    while True:
        seen = get_view.sync(created.id, client=seat)
        assert isinstance(seen, models.Seen) and time.monotonic() < end, seen
        if seen.status != models.Status.RUNNING:
            break
        if action := choose(seen):
            move = models.Act(handling=action, revision=seen.revision, command_id=f"move {moves}")
            stored = act.sync(created.id, client=seat, body=move)
            assert isinstance(stored, models.Stored), stored
            moves += 1
    row, log = get_game.sync(created.id, client=seat), get_log.sync(created.id, client=seat)
    assert isinstance(row, models.ListRow) and row.finished and moves > 24, row
    assert isinstance(log, str) and row.head in log, log
    refusal = create_game.sync(client=seat, body=game)
    assert isinstance(refusal, models.Error) and refusal.code == "unauthorized", refusal
    print(f"A generated client played a game, with {moves} moves of its own.")


def main(command: str, store: str) -> None:
    token = secrets.token_hex()
    serve = [command, "serve", "--json", "--listen", "127.0.0.1:0", "--store", store]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, env=os.environ | {"AMERIKANER_TOKEN": token}) as server:
        try:
            assert server.stdout
            play(f"http://{json.loads(server.stdout.readline())['address']}", token)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
