"""Everything that unsigned metadata states about a file's origin."""

from madeby.provenance.generators import check_generators
from madeby.provenance.labels import check_labels
from madeby.provenance.metadata import Metadata
from madeby.report import Evidence


def check_metadata(metadata: Metadata) -> list[Evidence]:
    return [*check_generators(metadata), *check_labels(metadata)]
