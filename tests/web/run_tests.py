"""`./dev web test [WORD...]` runs this: every test of the page, or those with one of the words in their names."""

import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    filters = [argument for word in sys.argv[1:] for argument in ("-k", word)]
    unittest.main(None, argv=["test", "discover", "-s", str(Path(__file__).parent), *filters], verbosity=2)
