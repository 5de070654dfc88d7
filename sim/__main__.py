"""`python -m sim` is the `ubongo` command."""

from sim.cli.app import main

if __name__ == "__main__":
    main()
