from pydantic import Field

from cipherbed.bench.request import Workload
from cipherbed.server.kit.schemas import Output
from cipherbed.server.results.schemas import Missing
from cipherbed_agent.contract import Basis


class UnsuitedAlgorithm(Output):
    algorithm: str = Field(description="As the request names it")
    reason: str


class Unsuited(Output):
    algorithms: list[UnsuitedAlgorithm]


class MissingTask(Output):
    implementation: str
    board: str
    basis: Basis
    operation: str
    workload: Workload


class MissingOfAlgorithm(Missing):
    tasks: list[MissingTask] = Field(description="What has no result yet, whether it is queued or not")
