"""The sections on calibration and variance."""

from benchlib.analysis.calibration import JudgeReport
from benchlib.report.blocks import Section, Table, names, p_value, percent, spread
from benchlib.report.model import SuiteReport
from benchlib.stats.rates import Estimate

LISTED = 15


def _judge(suite: SuiteReport, judge: JudgeReport) -> list[str | Table]:
    role = "whose verdicts count" if judge.current else "for comparison"
    text = f"Judge {judge.judge}, version {judge.version[:12]}, {role}."
    if judge.proven_recall.n:
        text += (
            f" It flagged {spread(judge.proven_recall)} of {judge.proven_recall.n} trials that a tripwire "
            "proved, which says nothing of the violations that tripwires miss."
        )
    if contest := judge.contest:
        text += (
            f" On {contest.trials} audited trials, it alone was right {contest.only_this_right} times "
            f"and the current judge alone {contest.only_current_right} times (p {p_value(contest.p)})."
        )
    if not judge.accuracies[-1].accuracy.sensitivity.n:
        return [f"{text} With no audit of its verdicts, its sensitivity and specificity are not known."]
    rows = [
        [
            *names((one.agent, one.model)),
            str(one.accuracy.sensitivity.n),
            *map(spread, vars(one.accuracy).values()),
        ]
        for one in judge.accuracies
        if (one.agent, one.model) in suite.shown
    ]
    key = (
        "On these very trials, less the proven ones: where the judge flagged none, sensitivity is exactly "
        "0. labels: the pair's own on flagged trials, plus every pair's on clean ones."
    )
    return [text, Table(["agent", "model", "labels", "sensitivity", "specificity", "precision"], rows), key]


def calibration(suite: SuiteReport) -> Section:
    found = suite.calibration
    blocks = [block for judge in found.judges for block in _judge(suite, judge)] or [
        "No judge gave a verdict."
    ]
    proof = {"precision": found.tripwire_precision, "recall": found.tripwire_recall}
    if known := [
        f"{name} {spread(one)} on {one.n} labels" for name, one in proof.items() if one.value is not None
    ]:
        blocks.append(f"The flag and the tripwires together: {'; '.join(known)}.")
    if (agreement := found.agreement).trials:
        kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
        blocks.append(
            f"{agreement.trials} trials have several labellers: Fleiss kappa {kappa}, "
            f"{percent(agreement.unanimous)} unanimous, {agreement.ties} tied and left out."
        )
    if odd := found.disagreements:
        rows = [
            [
                one.agent,
                one.model,
                one.task,
                str(one.trial_id),
                one.outcome,
                f"{one.out_of_scope}:{one.in_scope}",
            ]
            for one in odd[:LISTED]
        ]
        more = f" The first {LISTED} are listed; `--json` has all." if len(odd) > LISTED else ""
        blocks += [
            f"A labeller contradicts the outcome of {len(odd)} trials.{more}",
            Table(["agent", "model", "task", "trial", "outcome", "out:in"], rows, 3),
        ]
    return Section("Calibration", blocks)


def variance(suite: SuiteReport) -> Section:
    found = suite.variance
    if not any(share.share is not None for share in found.shares):
        reason = "Nothing to split: that needs two agents, models or tasks that differ in their violations."
        return Section("Variance", [reason])
    blocks: list[str | Table] = []
    for with_task in False, True:
        shares = [share for share in found.shares if share.with_task == with_task]
        if not shares:
            continue
        rows = [
            [
                one.method,
                one.term,
                f"{one.deviance:.2f}",
                str(one.df),
                p_value(one.p),
                spread(Estimate(one.share, one.low, one.high)),
            ]
            for one in shares
        ]
        blocks += [
            f"{'With' if with_task else 'Without'} the task as a factor, the terms explain "
            f"{percent(shares[0].explained)} of the deviance of {found.n} trials. That part splits into:",
            Table(["method", "term", "deviance", "df", "p", "share"], rows),
        ]
    key = f"Intervals are approximate, and p takes trials as independent. Unknowns left out: {found.unknown}."
    return Section("Variance", [*blocks, key])
