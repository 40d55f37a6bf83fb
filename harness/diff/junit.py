"""A diff's result as JUnit XML for CI systems: a suite for each variant, and a case for each check."""

from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from harness.diff.compare import Comparison, grouped
from harness.textfile import printable_lines

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(diffs: Sequence[Comparison], errors: Mapping[str, str]) -> bytes:
    """`errors` says, by variant, why it could not be tested."""
    root = ElementTree.Element("testsuites", name="harness diff")
    for diff in diffs:
        suite = ElementTree.SubElement(root, "testsuite", name=diff.parties.variant.name)
        for name in diff.obstacles:
            _add_check(_case(suite, name), diff, name)
    for variant, error in errors.items():
        suite = ElementTree.SubElement(root, "testsuite", name=variant)
        ElementTree.SubElement(_case(suite, "start"), "error", message=printable_lines(error))
    for element in (*root, root):
        for count, tag in _COUNTED.items():
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _case(suite: ElementTree.Element, name: str) -> ElementTree.Element:
    return ElementTree.SubElement(suite, "testcase", classname=suite.get("name", ""), name=name)


def _add_check(case: ElementTree.Element, diff: Comparison, name: str) -> None:
    groups = grouped([finding for finding in diff.evidence.findings if finding.check == name])
    # A check that the referee cannot make may still fail against a baseline.
    if (obstacle := diff.obstacles[name]) and not groups:
        ElementTree.SubElement(case, "skipped", message=obstacle)
        return
    if groups:
        smallest = [group[0].shrunk for group in groups.values()]
        failure = ElementTree.SubElement(case, "failure", message=printable_lines(smallest[0].rule))
        failure.text = printable_lines("\n\n".join(each.describe() for each in smallest))
    count = diff.evidence.coverage.compared[name]
    known = sum(finding.check == name for finding in diff.evidence.known)
    ElementTree.SubElement(case, "system-out").text = f"{count} compared, {known} known"
