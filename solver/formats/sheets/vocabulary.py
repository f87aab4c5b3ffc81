"""The words of tables in English, Chinese, Spanish, German and French, in their normal form."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Field = Literal[
    "from",
    "action",
    "to",
    "probability",
    "reward",
    "policy",
    "state reward",
    "terminal",
    "is start",
    "discount",
    "objective",
    "model title",
    "model description",
    "model parameters",
]
# A cost is a reward to minimise, and a count is a probability before normalisation.
Role = Field | Literal["cost", "count", "ignore"]

HEADINGS: dict[Role, str] = {
    "from": "from s st state fromstate statefrom idstatefrom source src sourcestate origin start "
    "current currentstate startstate initialstate fromnode previousstate prevstate "
    "状态 当前状态 起始状态 初始状态 源状态 原状态 现态 起点 从 狀態 當前狀態 "
    "de desde origen estado estadoactual estadoinicial estadoorigen estadodeorigen "
    "von zustand ausgangszustand startzustand aktuellerzustand vonzustand quelle "
    "depuis depart origine etat etatactuel etatcourant etatinitial etatdedepart etatsource",
    "action": "action a at act idaction actionname decision choice control "
    "动作 行动 行为 决策 操作 動作 行動 accion aktion handlung entscheidung massnahme choix",
    "to": "to s' s2 sp st1 sprime snext nexts next nextstate statenext tostate stateto idstateto "
    "target targetstate destination destinationstate dest dst successor successorstate newstate "
    "resultingstate end endstate state' tonode finalstate "
    "下一状态 下一个状态 下个状态 后继状态 目标状态 新状态 次态 终点 到 下一狀態 目標狀態 "
    "hacia hasta destino siguiente estadosiguiente siguienteestado proximoestado nuevoestado "
    "estadofinal estadodestino estadodedestino "
    "nach zu ziel folgezustand zielzustand nachsterzustand naechsterzustand neuerzustand "
    "endzustand nachfolger nachfolgezustand nachzustand "
    "vers arrivee cible suivant etatsuivant prochainetat nouveletat etatd'arrivee etatcible "
    "etatfinal",
    "probability": "probability p pr prob proba probs probabilities transitionprobability "
    "transitionprob transprob chance likelihood weight "
    "概率 转移概率 状态转移概率 几率 機率 轉移機率 "
    "probabilidad probabilidaddetransicion wahrscheinlichkeit wahrsch wkt "
    "ubergangswahrscheinlichkeit uebergangswahrscheinlichkeit probabilite probabilitedetransition",
    "reward": "reward r rt rt1 rew rewards immediatereward expectedreward payoff profit utility "
    "奖励 即时奖励 回报 收益 报酬 利润 獎勵 recompensa ganancia beneficio "
    "belohnung gewinn ertrag auszahlung nutzen recompense gain gains benefice "
    "recompenseimmediate recompensainmediata",
    "cost": "cost costs immediatecost expectedcost expense expenses 成本 费用 代价 花费 費用 "
    "coste costes costo costos gasto gastos kosten cout couts coutimmediat costeinmediato",
    "count": "count counts n freq frequency occurrences 次数 频数 计数 频次 "
    "recuento conteo frecuencia anzahl haufigkeit haeufigkeit effectif effectifs frequence",
    "policy": "policy pi π 策略 politica strategie politique",
    "state reward": "statereward 状态奖励 zustandsbelohnung",
    "terminal": "terminal isterminal terminated done isdone 终止 是否终止 结束 terminado termine",
    "is start": "isstart",
    "discount": "discount discountfactor gamma γ 折扣 折扣因子 折扣系数 贴现因子 "
    "descuento factordedescuento diskont diskontfaktor diskontierungsfaktor abzinsungsfaktor "
    "actualisation facteurd'actualisation facteurd'escompte",
    "objective": "objective 优化目标 objetivo objectif zielfunktion",
    "model title": "modeltitle",
    "model description": "modeldescription",
    "model parameters": "modelparameters",
    # pandas leaves its index column unnamed, and calls it "Unnamed: 0" when it reads it back.
    "ignore": "id index no nr row unnamed0 note notes comment comments remark remarks description "
    "descriptions 序号 编号 备注 说明 nota notas comentario comentarios descripcion "
    "notiz kommentar bemerkung anmerkung beschreibung commentaire commentaires remarque",
}
ROLE_BY_HEADING = {heading: role for role, text in HEADINGS.items() for heading in text.split()}
TRANSITION_FIELDS: list[Field] = ["from", "action", "to", "probability", "reward"]
STATE_FIELDS: list[Field] = ["state reward", "terminal", "is start"]

TOTAL_HEADING = re.compile(
    r"(row|grand)?(totals?|sum)|all|合计|总计|总和|suma|summe|gesamt|somme|totaux"
)
DISCOUNT_RATE_HEADING = re.compile(
    r"discountrate|折扣率|贴现率|折现率|tasadedescuento|diskontsatz|diskontrate"
    r"|tauxd'actualisation"
)
BOOLEAN_VALUES = {
    word: value
    for value, words in (
        (True, "yes y true t 1 1.0 x 是 sí si verdadero ja wahr oui vrai"),
        (False, "no n false f 0 0.0 否 falso nein falsch non faux"),
    )
    for word in words.split()
}
FROM_PREFIX = re.compile(r"(?i)(?:from|von|desde|depuis|de)[\s:._]+(?=\S)|从(?=\S)")
TO_PREFIX = re.compile(r"(?i)(?:to|nach|zu|hacia|vers|a|à)[\s:._]+(?=\S)|到(?=\S)")

PRIMES = str.maketrans("\u2019\u2032", "''")
# Units and arguments, as in "Reward (€)", "Kosten in €" and "p(s'|s,a)", and all punctuation.
DECORATION = re.compile(
    r"(?<=.)(?:\(.{0,80}\)|\[.{0,80}\]|\b(?:in|en) (?:[%€$£]|eur|usd)$)|[^\w']|_"
)


def get_role(heading: str) -> Role | None:
    return ROLE_BY_HEADING.get(normalize_heading(heading))


def is_total_heading(heading: str) -> bool:
    return bool(TOTAL_HEADING.fullmatch(normalize_heading(heading)))


@lru_cache(maxsize=4096)
def normalize_heading(heading: str) -> str:
    """Remove units, punctuation, accents and letter case from `heading`."""
    return DECORATION.sub("", unicodedata.normalize("NFKD", heading.translate(PRIMES)).casefold())
