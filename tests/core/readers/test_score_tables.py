import io

import numpy as np
import pytest
from openpyxl import Workbook

from metabounds.core.readers.questions import Choices, without_hint
from metabounds.core.files.own_table import (
    EVERY_PART,
    KINDS,
    as_kind,
    preview_own_table,
    read_results,
)
from metabounds.core.support.errors import InputError

LOSSES = [0.25, 0.4, 0.125, 0.31]
TRAINED = "m,train_loss,kl,{}\n200,0.02,2.5,{}\n300,0.05,3.1,{}\n400,0.11,1.2,{}\n"


def read(text, columns="", unit="", **options):
    choices = Choices(Choices.from_flags(EVERY_PART, [columns]).columns, unit=unit)
    return read_results(text.encode() if isinstance(text, str) else text, choices, **options)


def workbook(*cells):
    book, saved = Workbook(), io.BytesIO()
    for row, cell in enumerate(cells, 2):
        book.active.cell(row, 3, cell)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text, columns, unit",
    [
        ("test_loss\n0.25\n0.4\n0.125\n0.31", "", ""),
        ("Test loss\r\n0,25\r\n0,4\r\n0,125\r\n0,31\r\n", "", ""),
        ("test_error\n25%\n40 %\n12.5%\n31%", "", "fraction"),
        ("id;Test error (%)\na;25\nb;40\nc;12,500\nd;31", "", ""),
        ("test_loss\n25\n40\n12.5\n31", "", "percent"),
        ("test_loss\n25%\n0.4\n12.5%\n0.31", "", "fraction"),
        ("loss [%]\n0.25\n0.4\n0.125\n0.31", "", "fraction"),
        (",test/acc\n0,0.75\n1,0.6\n2,0.875\n3,0.69", "", ""),
        ("My run\n\naccuracy\n75.000\n60.000\n87.500\n69.000", "", ""),
        ("# acc\n7.5e-01\n6e-01\n8.75e-01\n6.9e-01", "", ""),
        ("episode,top1\n1,75\n2,60\n3,87.5\n4,69", "test_accuracy=top1", ""),
        ("0.75\ntensor(0.6)\n0.875\n0.69", "test_accuracy=column 1", ""),
        ("0,25\n0,4\n0,125\n0,31", "test_loss=column 1", ""),
        (",0\n0,0.75\n1,0.6\n2,0.875\n3,0.69", "test_accuracy=0", ""),
        ("My run\n,acc\n0,75\n1,60\n2,87.5\n3,69", "", ""),
        ("1 75\n2 60\n3 87.5\n4 69", "test_accuracy=column 2", ""),
        (workbook("Accuracy", 75, 60, 87.5, 69), "", ""),
        (workbook(0.25, 0.4, 0.125, 0.31), "test_loss=column 3", ""),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "xlsx",
)
def test_every_form_gives_the_same_losses(text, columns, unit):
    table = read(text, columns, unit)
    assert table.scores.losses == pytest.approx(LOSSES, abs=1e-15)
    assert (table.tasks, list(table.scores.notices)) == (None, [])
    assert " are read as " in table.scores.account[0]


@pytest.mark.parametrize(
    "text, message",
    [
        ("test_loss\n0.8\n1.3\n2.1", "Row 3, .* cross-entropy.*--unit percent"),
        ("test_loss\n25\n40\n12.5", "Row 2, .*--unit percent"),
        ("error (%)\n0.25\n0.4\n0.1", "no value is above 1"),
        ("accuracy (%)\n0.25\n0.4\n0.1", "no value is above 1"),
        ("test_loss\n25%\n0.4\n12%", "Row 3, .* other rows have a % sign"),
        ("test_accuracy\n75\n120\n60", "Row 3, .* from 0 to 100"),
        ("test_loss\n0.2\n-0.1\n0.3", "Row 3, .* 0 or more"),
        ("test_loss\nn/a\n0.2\n0.3", "Row 2, .*“n/a”"),
        ("test_loss\n0.2\nnan\n0.3", "Row 3, .*“nan”"),
        ("task,test_loss\na,0.2\nb,\nc,0.3", "Row 3, .* empty"),
        ("0.2\n0.4\n0.1", "losses or accuracies.*test_loss=column 1' or .*test_accuracy="),
        ("score\n0.2\n0.4\n0.1", "“score”, does not say"),
        ("episode,acc\n1,85\n2,73", "--columns test_accuracy=acc"),
        ("task,test_loss\na,0.2\nb,0.3\nmean,0.25", "summary"),
        ("test_loss\n0.21347\n0.42219\n0.10433\n0.35871\n0.274675", "Row 6 sums or averages"),
        ("task,test_loss\na,0.2\nb,0.3\na,0.21", "“a” is in row 2 too"),
        ("episode,seed,test_acc\n0,0,71\n1,0,64\n2,0,90\n0,1,72\n1,1,61\n2,1,83", "repeat"),
        ("0,72\n1,89\n2,65\n3,80", "test_accuracy=column 2"),
        ("test_loss,test_acc\n1.7,40\n0.9,65", "--columns test_accuracy=test_acc"),
        ("episode,MAML,ProtoNet\n1,85,70\n2,73,75", "test_accuracy=HEADING"),
        ("task,MAML,ProtoNet\n1,85,70\n2,73,75", "If the rows are test tasks"),
        ("split,test_acc\nval,85\ntest,73\ntest,61", "validation tasks, in row 2"),
        ("seed,episode,test_acc\n0,0,71\n0,1,64\n0,2,90\n1,0,72\n1,1,61\n1,2,83", "repeat 3 tasks"),
        ("[0.72, 0.89, 0.65]", "JSON"),
        ('{"test_acc": 0.72}\n{"test_acc": 0.89}', "JSON"),
        ("size,training loss,kl,acc\n5,0.1,2,0.8", "no column m or train_loss"),
    ],
)
def test_doubt_is_refused_by_its_cause(text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(text)
    assert "--" not in without_hint(str(refusal.value))


@pytest.mark.parametrize(
    "text, columns, notice",
    [
        ("accuracy\n75\n0.6\n87", "", "1 or less in row 3"),
        ("0\n0.4\n0.1\n0.35", "test_loss=column 1", "pandas"),
        ('test_loss\n0.2\n""\n0.4\n0.1', "", "Row 3 has no score"),
        ("test_loss\n\n0.2\n0.4\n0.1", "", "Row 2 has no score"),
        ("test_loss,test_acc\n0.7,80\n0.9,65", "", "cross-entropy"),
        ("id,error\na,0.7\nb,0.9", "test_accuracy=error", "against its heading"),
        ("train_acc\n75\n60\n87", "", "training or validation"),
        ("epoch,metaValAcc\n1,75\n2,60", "test_accuracy=metaValAcc", "training or validation"),
        (TRAINED.format("test_loss", 0.1, 0.3, 0.15), "", "no guarantee"),
    ],
)
def test_a_likely_mistake_gets_a_notice(text, columns, notice):
    assert notice in " ".join(read(text, columns).scores.notices)


def episodes(accuracies):
    return "episode,test_acc\n" + "".join(f"{k},{x:.4f}\n" for k, x in enumerate(accuracies))


@pytest.mark.parametrize("n", [100, 600])
def test_rows_that_are_no_independent_tasks_are_never_read_in_silence(n):
    random = np.random.default_rng(n)
    own = random.binomial(75, random.beta(14, 7, n)) / 75
    for honest in (own, np.sort(own), random.binomial(5, 0.98, n) / 5):
        assert not read(episodes(honest)).scores.notices
    running = episodes(own.cumsum() / np.arange(1, n + 1))
    with pytest.raises(InputError, match="running mean"):
        read(running)
    for text in (running, episodes([*own / 2, *own])):
        assert "Neighbouring rows" in read(text, "task=").scores.notices[0]
    with pytest.raises(InputError, match="“95% CI”, looks like a summary"):
        read(episodes(own) + "95% CI,0.0088")


def test_counts_do_not_pass_for_percentages():
    with pytest.raises(InputError, match="no count"):
        read("correct,total\n54,75\n67,75", "test_accuracy=correct")


def test_training_tasks_keep_their_result_whatever_their_test_loss_holds():
    usable, unusable = (TRAINED.format("test_loss", 0.1, x, 0.15) for x in (0.3, 2.3))
    assert read(usable).scores.losses.tolist() == [0.1, 0.3, 0.15]
    assert np.array_equal(read(usable).tasks.kl, read(unusable).tasks.kl)
    assert read(unusable).scores is None and "Row 3" in read(unusable).notices[0]
    assert read(usable, "test_loss=").scores is None
    assert read(usable, scores_first=True).tasks is None
    with pytest.raises(InputError, match="Row 3"):
        read(unusable, "test_loss=test_loss")


@pytest.mark.parametrize("text", [b"0.75\n0.6\n0.875\n0.69", b"n,acc\n1,75\n2,60\n3,87.5\n4,69"])
def test_saying_what_the_rows_are_is_enough(text):
    assert preview_own_table(text, Choices()).parts not in KINDS.values()
    choices = as_kind("test_accuracy", Choices())
    assert preview_own_table(text, choices).parts is KINDS["test_accuracy"]
    assert read_results(text, choices).scores.losses == pytest.approx(LOSSES)


def test_percentages_that_look_like_fractions_are_never_read_in_silence():
    scores = read("error (%)\n0.25\n0.4\n0.125\n0.31", unit="percent").scores
    assert scores.losses.max() == 0.004 and "only 0.4%" in scores.notices[0]
