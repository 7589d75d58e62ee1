"""The screens for looking back at games. `flow.ReplayFlow` joins them; `export` and what it draws with need no Qt."""
