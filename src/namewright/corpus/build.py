"""From a manifest to cleaned, de-duplicated splits of source files."""

import errno
import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from datasketch import LeanMinHash

from namewright.corpus import cleaning, git, store
from namewright.corpus.draft import Draft
from namewright.corpus.duplicates import SeenFiles, sketch
from namewright.corpus.manifest import LATEST, SPLITS, Repository, read_manifest
from namewright.errors import NamewrightError
from namewright.languages.registry import LANGUAGES, find_language, language_of
from namewright.workers import Progress, Workers, no_progress

_MIXED_FREELY = ("javascript", "typescript")


@dataclass
class CorpusReport:
    kept: Counter[str] = field(default_factory=Counter)  # files, by split
    dropped: Counter[str] = field(default_factory=Counter)  # files, by reason
    other_languages: int = 0  # repositories
    commits: dict[str, str] = field(default_factory=dict)  # by repository
    failures: list[str] = field(default_factory=list)


@dataclass
class _Export:
    files: dict[str, str] = field(default_factory=dict)
    sketches: list[LeanMinHash] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)  # the reason, by path
    commit: str = ""
    failure: str | None = None


def build_corpus(
    manifest: Path,
    output: Path,
    *,
    mirror: str | None = None,
    jobs: Workers = None,
    progress: Progress = no_progress,
) -> CorpusReport:
    """A repository that cannot be read is reported and does not stop the rest."""
    listed = read_manifest(manifest, mirror)
    wanted = sorted(filter(_suffixes, listed), key=lambda one: SPLITS.index(one.split))
    if not wanted:
        raise NamewrightError(f"{manifest}: lists no repository in {', '.join(LANGUAGES)}")
    draft = Draft(output, "corpus")
    draft.remove_earlier_result()
    report = CorpusReport(other_languages=len(listed) - len(wanted))
    seen = SeenFiles()
    projects = []
    exports = draft.journal.results(_export, wanted, jobs, _is_current)
    for number, (repository, export) in enumerate(zip(wanted, exports, strict=True)):
        progress(repository.name, number / len(wanted))
        if export.failure:
            report.failures.append(f"{repository.name}: {export.failure}")
            continue
        for path, candidate in zip(list(export.files), export.sketches, strict=True):
            if not seen.admit(candidate):
                export.dropped[path] = "duplicate"
                del export.files[path]
        file = f"{repository.split}/{number:04}.json.gz"
        store.write_compressed(draft.files / file, {"files": export.files, "dropped": export.dropped})
        report.kept[repository.split] += len(export.files)
        report.dropped.update(export.dropped.values())
        report.commits[repository.name] = export.commit
        origin = {"commit": export.commit, "licence": repository.licence}
        languages = sorted({language.name for language in map(language_of, export.files) if language})
        projects.append(
            {
                "name": repository.name,
                "split": repository.split,
                "file": file,
                "languages": languages,
                **origin,
            }
        )
    draft.publish({"kept": report.kept, "dropped": report.dropped, "projects": projects})
    return report


def _suffixes(repository: Repository) -> tuple[str, ...]:
    """Of the files to take. Those in other languages than a project's own are mostly copies or scripts."""
    if not repository.language:
        names = tuple(LANGUAGES)
    elif main := find_language(repository.language):
        names = _MIXED_FREELY if main.name in _MIXED_FREELY else (main.name,)
    else:
        names = ()
    return tuple(suffix for name in names for suffix in LANGUAGES[name].grammars)


def _is_current(repository: Repository, export: _Export) -> bool:
    """A failure may have been the interruption itself, and HEAD may have moved since."""
    if export.failure is not None:
        return False
    return repository.commit != LATEST or git.latest_commit(repository.location) == export.commit


def _export(repository: Repository) -> _Export:
    export, suffixes = _Export(), _suffixes(repository)
    try:
        with git.opened(repository.location, repository.commit) as (folder, export.commit):
            blobs = {}
            for path, blob in git.list_files(folder, export.commit).items():
                if not path.endswith(suffixes):
                    continue
                if reason := cleaning.reason_from_path(path, repository.exclude):
                    export.dropped[path] = reason
                else:
                    blobs[path] = blob
            for path, content in zip(blobs, git.read_blobs(folder, list(blobs.values())), strict=True):
                _sort_file(export, path, content)
    except NamewrightError as error:
        if os.strerror(errno.ENOSPC) in str(error):  # no fault of this repository's, so the run stops
            raise NamewrightError(f"{repository.name}: {error}") from error
        return _Export(failure=str(error) or "git was stopped")
    export.sketches = sketch(export.files.values())
    return export


def _sort_file(export: _Export, path: str, content: bytes | None) -> None:
    if content is None:
        export.dropped[path] = "missing from the repository"
    elif len(content) > cleaning.MAX_FILE_BYTES:
        export.dropped[path] = "too large"
    elif reason := cleaning.reason_from_text(text := content.decode("utf-8-sig", errors="replace")):
        export.dropped[path] = reason
    else:
        export.files[path] = text
