AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: backlog-mcp, an MCP server that gives an AI code reviewer the Backlog issue behind each pull request

Metadata:
  # The linter takes the VPC parameters' empty defaults for ids, though HasVpc rules them out.
  cfn-lint:
    config:
      ignore_checks: [W1033]

Parameters:
  BacklogDomain:
    Type: String
    Description: Your space, such as acme.backlog.com, or any URL of it
    AllowedPattern: '^\s*(https://)?[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+(:[0-9]+)?([/?#]\S*)?\s*$'
    ConstraintDescription: must be a host such as acme.backlog.com, or an https URL of the space
  BacklogApiKeySecretName:
    Type: String
    Default: backlog-mcp/api-key
    Description: The name of the Secrets Manager secret, in this region, that holds the Backlog API key
    AllowedPattern: '^[A-Za-z0-9/_+=.@-]{1,512}$'
    ConstraintDescription: must be the secret's name, not its ARN or the key itself
  # No default: the URL is public, so someone must choose what it reaches.
  BacklogProjects:
    Type: String
    Description: The project keys that may be reached, such as WEB,API, or * for every project that the key's user has joined
    AllowedPattern: '^ *\* *$|^[ ,]*[A-Za-z0-9_][A-Za-z0-9_ ,]*$'
    ConstraintDescription: >-
      must not be empty. Enter the keys of the projects that reviews may read, such as WEB,API, or * for every project
      that the API key's user has joined. To change a saved answer, run sam deploy again with --guided
  BacklogAccess:
    Type: String
    Default: read
    Description: read changes nothing; add also adds issues and comments; write also updates; full also deletes and manages projects
    AllowedValues: [read, add, write, full]
  AlarmEmail:
    Type: String
    Default: ""
    Description: Optional. Where to send alarms on failed start-ups, failed calls, and rejected keys or tokens
    AllowedPattern: '^$|^[^@\s]+@[^@\s]+\.[^@\s]+$'
    ConstraintDescription: must be an email address, or empty
  ReservedConcurrency:
    Type: String
    Default: ""
    Description: Optional. The most calls that may run at once. A new AWS account may have too low a limit to reserve any
    AllowedPattern: '^$|^[1-9][0-9]{0,3}$'
    ConstraintDescription: must be a number from 1 to 9999, or empty
  VpcSubnetIds:
    Type: String
    Default: ""
    Description: Optional, for a space that restricts IP addresses. Private subnets that leave through a NAT gateway
    AllowedPattern: '^$|^subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*$'
    ConstraintDescription: must be subnet ids separated by commas without spaces, or empty
  VpcSecurityGroupIds:
    Type: String
    Default: ""
    Description: Needed with VpcSubnetIds. Security groups that allow outbound HTTPS
    AllowedPattern: '^$|^sg-[0-9a-f]+(,sg-[0-9a-f]+)*$'
    ConstraintDescription: must be security group ids separated by commas without spaces, or empty

Rules:
  SubnetsAndGroupsGoTogether:
    Assertions:
      - Assert: !Or
          - !And [!Equals [!Ref VpcSubnetIds, ""], !Equals [!Ref VpcSecurityGroupIds, ""]]
          - !And [!Not [!Equals [!Ref VpcSubnetIds, ""]], !Not [!Equals [!Ref VpcSecurityGroupIds, ""]]]
        AssertDescription: Give both VpcSubnetIds and VpcSecurityGroupIds, or neither

Conditions:
  HasAlarm: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasReservedConcurrency: !Not [!Equals [!Ref ReservedConcurrency, ""]]
  HasVpc: !Not [!Equals [!Ref VpcSubnetIds, ""]]

# Renaming McpFunction gives every user a new URL. Renaming McpToken, or any edit of its
# GenerateSecretString, gives them a new token. .ci/template.py pins all three.
Resources:
  McpToken:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: The token that MCP clients present to backlog-mcp
      GenerateSecretString:
        PasswordLength: 48
        ExcludePunctuation: true

  McpLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}
      RetentionInDays: 30

  # Written out, since a generated role could write to every log group and always gets VPC rights.
  McpRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: secrets-and-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource:
                  - !Ref McpToken
                  # Secrets Manager ends an ARN with six random characters.
                  - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${BacklogApiKeySecretName}-??????
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt McpLogs.Arn
        - !If
          - HasVpc
          - PolicyName: network-interfaces
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action:
                    - ec2:CreateNetworkInterface
                    - ec2:DescribeNetworkInterfaces
                    - ec2:DescribeSubnets
                    - ec2:DeleteNetworkInterface
                    - ec2:AssignPrivateIpAddresses
                    - ec2:UnassignPrivateIpAddresses
                  Resource: "*"
          - !Ref AWS::NoValue

  McpFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties:
        Binary: backlog-mcp-lambda
    Properties:
      CodeUri: .
      Handler: bootstrap
      Runtime: provided.al2023
      Architectures: [x86_64]
      # Reading files needs the memory and the CPU that comes with it; docs/performance.md has the reasoning.
      MemorySize: 1024
      Timeout: 30
      Role: !GetAtt McpRole.Arn
      LoggingConfig:
        LogGroup: !Ref McpLogs
      # CodeRabbit cannot sign requests, so the function checks its own token.
      FunctionUrlConfig:
        AuthType: NONE
      ReservedConcurrentExecutions: !If [HasReservedConcurrency, !Ref ReservedConcurrency, !Ref AWS::NoValue]
      VpcConfig: !If
        - HasVpc
        - SubnetIds: !Split [",", !Ref VpcSubnetIds]
          SecurityGroupIds: !Split [",", !Ref VpcSecurityGroupIds]
        - !Ref AWS::NoValue
      Environment:
        # Any other setting of docs/settings.md can be added here.
        Variables:
          BACKLOG_DOMAIN: !Ref BacklogDomain
          BACKLOG_API_KEY_SECRET_ID: !Ref BacklogApiKeySecretName
          MCP_AUTH_TOKEN_SECRET_ID: !Ref McpToken
          BACKLOG_PROJECTS: !Ref BacklogProjects
          BACKLOG_ACCESS: !Ref BacklogAccess
          # `sam local invoke --env-vars` can set only the variables that are named here.
          BACKLOG_API_KEY: ""
          MCP_AUTH_TOKEN: ""

  AlarmTopic:
    Type: AWS::SNS::Topic
    Condition: HasAlarm
    Properties:
      Subscription:
        - Protocol: email
          Endpoint: !Ref AlarmEmail

  CrashAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarm
    Properties:
      AlarmDescription: backlog-mcp failed to start, crashed or timed out. See docs/operations.md.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions:
        - Name: FunctionName
          Value: !Ref McpFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # To Lambda, a failed tool call or a rejected token is a successful invocation.
  # A model's own mistakes are left out, since nobody has to act on them.
  FailureFilter:
    Type: AWS::Logs::MetricFilter
    Condition: HasAlarm
    Properties:
      LogGroupName: !Ref McpLogs
      FilterPattern: >-
        { ($.tool = "*" && $.outcome != "ok" && $.outcome != "not_found" && $.outcome != "invalid_arguments"
        && $.outcome != "not_offered") || $.outcome = "token_rejected" || $.outcome = "token_unreadable" }
      MetricTransformations:
        - MetricNamespace: !Sub backlog-mcp/${AWS::StackName}
          MetricName: Failures
          MetricValue: "1"

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarm
    Properties:
      AlarmDescription: A backlog-mcp tool call failed, or a key or token was rejected. See docs/operations.md.
      Namespace: !Sub backlog-mcp/${AWS::StackName}
      MetricName: Failures
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  McpUrl:
    Description: The URL to register in CodeRabbit
    Value: !GetAtt McpFunctionUrl.FunctionUrl
  TokenCommand:
    Description: Prints the token to register with it
    Value: !Sub aws secretsmanager get-secret-value --region ${AWS::Region} --secret-id '${McpToken}' --query SecretString --output text
  TokenSecretArn:
    Description: The secret that holds the token, for rotating it
    Value: !Ref McpToken
  LogGroup:
    Description: Where the function logs
    Value: !Ref McpLogs
