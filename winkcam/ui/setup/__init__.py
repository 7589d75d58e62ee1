"""The steps from an open laptop to the first turn."""

from winkcam.ui.setup.flow import SetupFlow

__all__ = ["SetupFlow"]
