"""The sorts of board that families build on. `factory.open_board` opens one from its configuration."""
