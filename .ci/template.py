"""Checks a template as CloudFormation receives it, after the SAM transform.

With no argument, template.yaml. With the path of an unpacked bundle's template, that one.
"""

import re
import sys
from pathlib import Path
from typing import Any

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

SOURCE = Path(__file__).resolve().parent.parent / "template.yaml"


def translated(path: Path) -> dict[str, Any]:
    template = yaml_parse(path.read_text(encoding="utf-8"))
    # `sam deploy` uploads the code and puts its address here.
    template["Resources"]["McpFunction"]["Properties"]["CodeUri"] = "s3://bucket/code.zip"
    result: dict[str, Any] = Translator({}, Parser()).translate(template, {})
    return result


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"FAIL  {what}\n  found:  {found}\n  wanted: {wanted}")
    print(f"ok  {what}")


def check_identity(resources: dict[str, Any]) -> None:
    """A change to any of these replaces a deployed stack's URL or token."""
    expect(
        "the logical ids are kept, and all else is off by default",
        {name: resource["Type"] for name, resource in resources.items() if "Condition" not in resource},
        {
            "McpFunction": "AWS::Lambda::Function",
            "McpFunctionUrl": "AWS::Lambda::Url",
            "McpFunctionUrlPublicPermissions": "AWS::Lambda::Permission",
            "McpFunctionURLInvokeAllowPublicAccess": "AWS::Lambda::Permission",
            "McpLogs": "AWS::Logs::LogGroup",
            "McpRole": "AWS::IAM::Role",
            "McpToken": "AWS::SecretsManager::Secret",
        },
    )
    expect(
        "the token is generated as it always was",
        {name: value for name, value in resources["McpToken"]["Properties"].items() if name != "Description"},
        {"GenerateSecretString": {"PasswordLength": 48, "ExcludePunctuation": True}},
    )
    expect("the function is not named", resources["McpFunction"]["Properties"].get("FunctionName"), None)
    expect(
        "the URL leads to the function itself",
        resources["McpFunctionUrl"]["Properties"],
        {"TargetFunctionArn": {"Ref": "McpFunction"}, "AuthType": "NONE"},
    )


def check_permissions(resources: dict[str, Any]) -> None:
    anyone = {"FunctionName": {"Ref": "McpFunction"}, "Principal": "*"}
    expect(
        "anyone may invoke the function, but only through its URL",
        [resource["Properties"] for resource in resources.values() if resource["Type"].endswith("::Permission")],
        [
            anyone | {"Action": "lambda:InvokeFunctionUrl", "FunctionUrlAuthType": "NONE"},
            anyone | {"Action": "lambda:InvokeFunction", "InvokedViaFunctionUrl": True},
        ],
    )


def check_role(resources: dict[str, Any]) -> None:
    role = resources["McpRole"]["Properties"]
    always, *optional = role["Policies"]
    key = "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${BacklogApiKeySecretName}"
    expect(
        "the function has this role",
        resources["McpFunction"]["Properties"]["Role"],
        {"Fn::GetAtt": ["McpRole", "Arn"]},
    )
    expect("the role has no managed policy", sorted(role), ["AssumeRolePolicyDocument", "Policies"])
    expect(
        "the role reads the two secrets and writes its own logs",
        [(statement["Action"], statement["Resource"]) for statement in always["PolicyDocument"]["Statement"]],
        [
            ("secretsmanager:GetSecretValue", [{"Ref": "McpToken"}, {"Fn::Sub": f"{key}-??????"}]),
            (["logs:CreateLogStream", "logs:PutLogEvents"], {"Fn::GetAtt": ["McpLogs", "Arn"]}),
        ],
    )
    expect(
        "the role has more only in a VPC",
        [(policy["Fn::If"][0], policy["Fn::If"][2]) for policy in optional],
        [("HasVpc", {"Ref": "AWS::NoValue"})],
    )


def check_projects(template: dict[str, Any]) -> None:
    """CloudFormation tests a value against the whole pattern before it makes a changeset, and shows the description."""
    parameter = template["Parameters"]["BacklogProjects"]
    allowed = ["WEB", "WEB,API", "web, my_app2", "WEB API", "*", " * "]
    refused = ["", " ", ",", "WEB,*", "WEB*", "WEB;API"]
    expect("BacklogProjects has no default", parameter.get("Default"), None)
    expect(
        "it takes keys or *, and refuses an empty value",
        [value for value in allowed + refused if re.fullmatch(parameter["AllowedPattern"], value)],
        allowed,
    )
    advice = ["must not be empty", "such as WEB,API", "or * for every project"]
    expect(
        "the refusal says what to enter",
        [words for words in advice if words in parameter["ConstraintDescription"]],
        advice,
    )
    expect(
        "it is the function's fence",
        template["Resources"]["McpFunction"]["Properties"]["Environment"]["Variables"]["BACKLOG_PROJECTS"],
        {"Ref": "BacklogProjects"},
    )


def check_bundle(path: Path) -> None:
    """Either template must be able to update a stack that the other made."""
    source = translated(SOURCE)
    # Only `sam build` reads this.
    del source["Resources"]["McpFunction"]["Metadata"]
    expect("but for the build, it is the source's template", translated(path), source)
    function = yaml_parse(path.read_text(encoding="utf-8"))["Resources"]["McpFunction"]
    code = path.parent / function["Properties"]["CodeUri"]
    expect("its code is a zip beside it", code.suffix == ".zip" and code.is_file(), True)


if __name__ == "__main__":
    checked = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else SOURCE
    for check in (check_identity, check_permissions, check_role):
        check(translated(checked)["Resources"])
    check_projects(translated(checked))
    if checked != SOURCE:
        check_bundle(checked)
