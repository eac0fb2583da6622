"""Checks template.yaml as CloudFormation receives it, after the SAM transform."""

from pathlib import Path
from typing import Any

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse


def translated() -> dict[str, Any]:
    template = yaml_parse(Path("template.yaml").read_text(encoding="utf-8"))
    # `sam deploy` uploads the code and puts its address here.
    template["Resources"]["McpFunction"]["Properties"]["CodeUri"] = "s3://bucket/code.zip"
    result: dict[str, Any] = Translator({}, Parser()).translate(template, {})
    return result


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"template.yaml: {what}\n  found:  {found}\n  wanted: {wanted}")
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


if __name__ == "__main__":
    for check in (check_identity, check_permissions, check_role):
        check(translated()["Resources"])
