"""The command that lists the variants."""

import sys
from dataclasses import asdict

import click

from harness.cli import options
from harness.cli.invocation import Invocation, invoked
from harness.errors import InputError


@click.command()
@click.argument("name", required=False)
@click.option("--ini", type=options.FILE, metavar="FILE", help="Your own stanzas, added to the shipped ones.")
@options.encoding
@options.as_json
@invoked
def variants(invocation: Invocation, name: str | None) -> None:
    """List the variants, with their rules in words.

    It warns of stanzas that do not do what they seem to. With NAME, it shows that variant and its stanza.
    """
    from harness.plans.steps import Result
    from harness.report.text.variants import one_variant, variant_list
    from harness.rules.catalog import Catalog
    from harness.rules.descriptions import description
    from harness.rules.stanza.ini import read_ini

    catalog = Catalog(read_ini(invocation.ini) if invocation.ini else {})
    # The user's own come last, where a terminal leaves them in view.
    names = sorted(catalog.names(), key=catalog.is_own) if name is None else [name]
    found = [description(catalog, each) for each in names]
    text = variant_list(found) if name is None else one_variant(found[0])
    invocation.finish(Result({"variants": [asdict(each) for each in found]}, text))
    if broken := [each.name for each in found if each.error]:
        click.echo(f"\nError: cannot load {', '.join(broken)}.", err=True)
        sys.exit(InputError.exit_code)


COMMANDS = (variants,)
