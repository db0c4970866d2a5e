"""`python -m pydcg`."""

from pydcg.cli import main

if __name__ == "__main__":
    main()
