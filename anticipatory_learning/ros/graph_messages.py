"""The learned graph as messages."""

from anticipatory_robot import msg
from std_msgs.msg import Header

from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.rule import Rule


def rule_message(rule: Rule) -> msg.Rule:
    condition, _, *result = rule.words(rule)
    return msg.Rule(
        id=rule.id,
        condition=condition,
        action=rule.action,
        result="".join(result),
        text=str(rule),
        reliability=rule.reliability,
        applicability=rule.applicability,
        executions=rule.executions,
    )


def graph_message(learner: RuleLearner, header: Header) -> msg.RuleGraph:
    edges = [
        msg.RuleEdge(source=source, target=target, traversals=edge.traversals, reliability=edge.reliability)
        for (source, target), edge in learner.edges.items()
    ]
    standpoint = [rule.id for rule in learner.standpoint]
    return msg.RuleGraph(
        header=header, rules=list(map(rule_message, learner.rules)), edges=edges, standpoint=standpoint
    )
