"""The header of a game in plain text: lines such as `红方: 甲` or `Result: 1-0`.

>>> header_tags("红方：某队 甲\\n结果: 黑方胜")
{'red': '某队 甲', 'result': '黑方胜'}
"""  # noqa: RUF002

import re

from harness.textfile import printable

_NAMES = {
    "red": "red 红 紅 红方 紅方 红方名称 紅方名稱 红方姓名 紅方姓名 先手",
    "white": "white",
    "black": "black 黑 黑方 黑方名称 黑方名稱 黑方姓名 后手 後手",
    "result": "result 结果 結果 对局结果 對局結果 棋局结果 棋局結果 比赛结果 比賽結果",
    "event": "event 赛事 賽事 比赛 比賽 比赛名称 比賽名稱",
    "site": "site 地点 地點 比赛地点 比賽地點",
    "date": "date 日期 比赛日期 比賽日期",
    "round": "round 轮次 輪次",
    "opening": "opening 开局 開局 布局 佈局",
    "fen": "fen",
}
_TAGS = {name: tag for tag, names in _NAMES.items() for name in names.split()}
#: A line may have several fields.
_LABEL = re.compile(rf"(?<!\S)({'|'.join(_TAGS)})[ \t]*[:\N{{FULLWIDTH COLON}}]", re.IGNORECASE)


def header_tags(text: str) -> dict[str, str]:
    """The PGN tags that the lines stand for, by name in lower case."""
    tags: dict[str, str] = {}
    for line in text.split("\n"):
        before, *fields = _LABEL.split(line)
        if not before.strip():
            for name, value in zip(fields[::2], fields[1::2], strict=True):
                tags[_TAGS.get(name.lower(), "")] = printable(value).strip()
    return {tag: value for tag, value in tags.items() if tag and value}
