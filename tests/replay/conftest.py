from tests.replay.party import filmed_party, party

__all__ = ["filmed_party", "party"]
