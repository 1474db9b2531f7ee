"""Spares LocalStack work that no crawl depends on. All functions and tests wait for its one Python interpreter."""

import gc
import pickle
from functools import cache
from types import SimpleNamespace

from localstack.services.lambda_.invocation import version_manager
from localstack.services.stepfunctions.asl.parse.asl_parser import AmazonStateLanguageParser
from localstack.services.stepfunctions.asl.parse.preprocessor import Preprocessor
from localstack.services.stepfunctions.asl.utils import boto_client
from moto.core import responses
from moto.dynamodb.models import Table
from moto.dynamodb.parsing.ast_nodes import Node

parse = AmazonStateLanguageParser.parse


@cache
def syntax_tree(definition):
    return parse(definition)[1]


def program_from_kept_tree(definition):
    """LocalStack parses a state machine anew for each execution."""
    tree = syntax_tree(definition)
    return Preprocessor().visit(tree), tree


def copy_by_pickle(value, _memo):
    """moto copies the whole table for each transaction, and the expression for each update."""
    return pickle.loads(pickle.dumps(value))


def skip_metric(**_function):
    """Each invocation would be a call of CloudWatch, whose metrics nothing reads here."""


def speed_up():
    AmazonStateLanguageParser.parse = staticmethod(program_from_kept_tree)
    # Each task of a state machine would assume its role again, and build a client for that session.
    boto_client.connect_to = SimpleNamespace(with_assumed_role=cache(boto_client.connect_to.with_assumed_role))
    Table.__deepcopy__ = Node.__deepcopy__ = copy_by_pickle
    responses.method_names_from_class = cache(responses.method_names_from_class)
    version_manager.record_cw_metric_invocation = version_manager.record_cw_metric_error = skip_metric
    # The services' models are millions of objects, which each full collection walks.
    gc.set_threshold(100_000, 20, 100)
