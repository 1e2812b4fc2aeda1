"""What a header suggests about its column, in English, Chinese and a few other languages."""

import re
from enum import Enum, auto
from functools import lru_cache

from review_app.model.spelling import folded_name


class Hint(Enum):
    NONE = auto()
    ID = auto()
    TEXT = auto()
    RATER = auto()
    NAME = auto()
    LABEL = auto()
    QUESTION = auto()
    GOLD = auto()
    DERIVED = auto()
    """Worked out from the ratings, or by a program."""
    REASON = auto()
    TIME = auto()
    SECONDS = auto()
    VERSION = auto()
    ROUND = auto()
    META = auto()
    IGNORE = auto()


# The first that matches wins: `rater1_comment` is a reason, `gold_label` gold, and `worker_id` a rater.
_VOCABULARY = (
    (Hint.VERSION, "(guidelines?|codebook|rubric|instructions?)_(version|ver|v)", "(指南|规范|規範|规则|标准)版本"),
    (
        Hint.ID,
        "^(comment|note|feedback|match|conflict|prediction|explanation)_(id|no|number)$",
        "^(评论|意见)(id|编号)$",
    ),
    (
        Hint.REASON,
        "comments? notes? remarks? reasons? reasoning rationales? justification explanation feedback confidence "
        "certainty why$ kommentar commentaire comentarios?",
        "备注|備註|理由|原因|说明|說明|批注|意见|置信|依据|依據|意見|解释|解釋|评语|評語",
    ),
    (
        Hint.SECONDS,
        "seconds secs? duration elapsed lead_time (work|response|reaction)_time time_(spent|taken)",
        "耗时|用时|时长",
    ),
    (
        Hint.TIME,
        "time timestamp date datetime datum fecha "
        "(created|updated|submitted|annotated|rated|labell?ed|finished)_(at|on)",
        "时间|時間|日期",
    ),
    (
        Hint.GOLD,
        "gold golden truth groundtruth gt true_(label|class|answer|value) correct_(label|answer) answer_key "
        "expected reference_(label|answer|standard)",
        "金标|金標|标准答案|標準答案|正确答案|真值|参考答案|真实标签",
    ),
    (
        Hint.DERIVED,
        "final majority consensus adjudicat(ed|ion|or) resolved reconciled aggregated? merged mean average avg median "
        "mode total sum count std stdev sd variance agreement disagreements? agreed kappa entropy conflict unanimous "
        "match(es)? predict(ed|ions?) pred (n|num|number_of)_[a-z]+s ^mv$ ^resolution$ ^same$ ^diff(erence)?$",
        "最终|最終|多数|多數|平均|均值|均分|合计|合計|总分|总计|总数|一致|仲裁|裁定|票数|人数|众数|中位|标准差|预测|分歧",
    ),
    (
        Hint.RATER,
        "raters? annotators? coders? codeur codeurs judges? workers? workerid reviewers? label?lers? graders? "
        "observer(?!_s_) evaluators? assessors? scorers? markers? readers? users? userid username respondents? "
        "participants? "
        "contributors? turkers? taggers? experts? (completed|annotated|labell?ed|rated|coded)_by annotateurs? "
        "anotador(es)? evaluador bewerter kodierer",
        "标注[员者人]|標[注註][員者人]|标记[员者人]|评[分审估价定测判][员者人]|評[分審估價定][員者人]|编码[员者人]|"
        "(审核|质检|复核|初审|复审|校对|评阅|阅卷)[员人]|打分[员者人]|评委|評委|专家|專家|用户|工号|作業者",
    ),
    (Hint.ROUND, "round pass attempt revision iteration", "轮次|輪次"),
    (
        Hint.ID,
        "id ids uid uuid guid idx index key itemid docid ^(item|unit|subject|case|sample|example|instance|task|row|"
        "patient|record|image|file|filename)(_(no|nr|number|name))?$ ^(no|nr|num|number)$",
        "编号|編號|序号|序號|题号|番号|^#$|^样本$|^条目$",
    ),
    (
        Hint.QUESTION,
        "^(criterion|criteria|dimension|aspect|metric|attribute|variable|rubric)$",
        "^(维度|維度|指标|评价项)$",
    ),
    (
        Hint.META,
        "batch split fold source language lang version status domain genre difficulty length year group url link set "
        "condition week stars ^topic$",
        "批次|组别|来源|來源|语言|版本|状态|难度|长度|链接",
    ),
    (
        Hint.LABEL,
        "labels? annotations? ratings? scores? class category codes? answers? judge?ments? votes? value tags? grade "
        "choices? decision results? sentiment verdict fluency adequacy accuracy relevance coherence "
        "helpfulness quality "
        "toxicity correctness clarity winner preference",
        "标签|標籤|标注|標[注註]|类别|類別|分类|结果|結果|评分|評分|得分|打分|分数|答案|情感|判断|流畅|准确性|相关性|连贯",
    ),
    (
        Hint.TEXT,
        "text texts sentences? content prompt question query review tweet utterance headline title passage document "
        "message body premise hypothesis response input output post description texte texto "
        "messages conversations? dialog(ue)? completion ^(instruction|chosen|rejected|responses_[0-9]+)$",
        "文本|内容|內容|句子|问题|問題|评论|評論|标题|標題|正文|回答|回复|语料|题目|原文|对话|對話|提示词",
    ),
    (Hint.NAME, "name names email who person", "姓名|名字|名称|邮箱"),
)


def _pattern(words: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({'|'.join(words.split())})(?![a-z])|{chinese}")


_PATTERNS = [(hint, _pattern(words, chinese)) for hint, words, chinese in _VOCABULARY]


_MACHINE = _pattern(
    "predict(ed|ions?) pred suggestion model llm (chat)?gpt claude_[0-9a-z]+ gemini llama qwen "
    "^ai_(label|answer|score|rating) auto(matic)? machine",
    "预测|预标|模型|机器",
)
_VARIANT = _pattern("^(model|system)(_(a|b|1|2|name|id))?$ ^turn$", "^(模型|系统)(名称|[ab12])?$")
_SUBJECT = _pattern("users? participants? respondents?", "用户")


def _words(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return re.sub(r"[^\w#]+|_+", "_", folded_name(spaced)).strip("_")


@lru_cache(maxsize=4096)
def hint_of(header: str) -> Hint:
    if len(words := _words(header)) > 60:
        return Hint.NONE
    return next((hint for hint, pattern in _PATTERNS if pattern.search(words)), Hint.NONE)


def names_a_machine(header: str) -> bool:
    return bool(_MACHINE.search(_words(header)))


def names_an_outcome(name: str) -> bool:
    """`gold` or `majority` where a rater's name belongs. Initials such as `GT` are a person's."""
    return len(name.encode()) > 3 and len(name) <= 20 and hint_of(name) in (Hint.GOLD, Hint.DERIVED)


def names_a_variant(header: str) -> bool:
    """Where one prompt has several outputs to rate, `model` or `turn` says which one a row is about."""
    return bool(_VARIANT.search(_words(header)))


def may_name_a_subject(header: str) -> bool:
    """A `user` or `participant` is as often the one who is rated as the one who rates."""
    return bool(_SUBJECT.search(_words(header)))
