"""Adds the JUnit reports in a folder to counts of passed and failed steps, and prints the sum."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def main(passed: int, failed: int, reports: Path) -> int:
    skipped = 0
    for report in reports.glob("*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            outcomes = {child.tag for child in case}
            if outcomes & {"failure", "error"}:
                failed += 1
            elif "skipped" in outcomes:
                skipped += 1
            else:
                passed += 1
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])))
