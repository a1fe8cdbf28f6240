"""Where a job comes from: its project, branch and commit, as a CI service or git knows them."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from cipherbed.cli.groups import Group

Project = Annotated[
    str | None, typer.Option("--project", metavar="NAME", help="Default: the CI service's repository.")
]
Branch = Annotated[
    str | None, typer.Option("--branch", metavar="NAME", help="Default: the CI service's, or git's.")
]
Commit = Annotated[
    str | None, typer.Option("--commit", metavar="ID", help="Default: the CI service's, or git's.")
]
IdempotencyKey = Annotated[
    str | None,
    typer.Option(
        "--idempotency-key",
        metavar="KEY",
        help="A repeated request with this key does not create a second job.",
    ),
]

# On other events, such as a comment, GitHub names the default branch whatever code the workflow checks out.
_BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch")


@dataclass(frozen=True)
class Origin:
    project: str | None = None
    branch: str | None = None
    commit: str | None = None

    def over(self, found: "Origin") -> "Origin":
        return Origin(self.project or found.project, self.branch or found.branch, self.commit or found.commit)

    def fields(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


def _named(project: Project = None, branch: Branch = None, commit: Commit = None) -> Origin:
    return Origin(project, branch, commit)


NamedOrigin = Annotated[Origin, Group(_named)]


def from_ci() -> Origin | None:
    """A pull request's branch gets a prefix: one from a fork's `main` must not pass for ours."""
    get = os.environ.get
    if get("GITHUB_ACTIONS") == "true":
        branch = None
        if head := get("GITHUB_HEAD_REF"):
            branch = f"pr/{head}"
        elif get("GITHUB_REF_TYPE") == "branch" and get("GITHUB_EVENT_NAME") in _BRANCH_EVENTS:
            branch = get("GITHUB_REF_NAME")
        return Origin(get("GITHUB_REPOSITORY"), branch, get("GITHUB_SHA"))
    if get("GITLAB_CI") == "true":
        external = get("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME")
        head = get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME") or external
        branch = f"mr/{head}" if head else get("CI_COMMIT_BRANCH")
        return Origin(get("CI_PROJECT_PATH"), branch, get("CI_COMMIT_SHA"))
    return None


def checkout_of(file: Path) -> Path:
    """The top of the repository that holds the file, or else the file's folder."""
    folder = file.parent.resolve()
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)


def from_git(folder: Path, measured: Sequence[Path] = ()) -> Origin:
    """Uncommitted work is of no branch and no commit. Among `measured`, untracked files count as such."""

    def git(*arguments: str | Path) -> str | None:
        try:
            done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError):
            return None
        return done.stdout.decode(errors="replace").strip()

    top = git("rev-parse", "--show-toplevel")
    if not top:
        return Origin()
    # Only the path, as the CI services name a project. What comes before it may hold a password.
    remote = re.fullmatch(
        r"(?:\w+://[^/]+/|[^/]+:(?!//)/?)([^?#]+?)(?:\.git)?/?", git("remote", "get-url", "origin") or ""
    )
    project = remote[1] if remote else Path(top).name
    status = ("--no-optional-locks", "--literal-pathspecs", "status", "--porcelain")
    changed = git(*status, "--untracked-files=no")
    added = measured and git(*status, "--untracked-files=all", "--", *(path.resolve() for path in measured))
    if changed or added:
        return Origin(project)
    return Origin(project, git("branch", "--show-current") or None, git("rev-parse", "--verify", "HEAD"))
