AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Know-your-business research - registers, owners, sanctions and verified findings

Parameters:
  OnboardingBusName: {Type: String, Default: "", Description: The bus that carries requests if not the stack's own}
  AlarmEmail: {Type: String, Default: "", Description: Who is told of alarms}
  ApiRequestsPerSecond: {Type: Number, Default: 50, MinValue: 1}
  LogRetentionDays: {Type: Number, Default: 90}
  # The settings of kyb.settings, which also holds their defaults: blank means unset.
  Sources: {Type: String, Default: "", Description: Comma list of the enabled sources and lists}
  RateLimits: {Type: String, Default: "", Description: Comma list of SOURCE=CALLS/SECONDS}
  OpenCorporatesMaxResults: {Type: String, Default: "", Description: Rows per search}
  OwnerThresholdPct: {Type: String, Default: "", Description: The share that makes a beneficial owner}
  Policy: {Type: String, Default: "", Description: /opt/policy.toml if layers/core has that file}
  Model: {Type: String, Default: "", Description: The model's name}
  ModelUrl: {Type: String, Default: "", Description: The model's base URL}
  ModelApi: {Type: String, Default: "", Description: responses or chat}
  ModelTimeoutS: {Type: String, Default: "", Description: Seconds per model turn}
  MaxToolHops: {Type: String, Default: "", Description: Rounds of tool calls per run}
  MaxRunTokens: {Type: String, Default: "", Description: Model tokens per run}
  MaxDailyTokens: {Type: String, Default: "", Description: Model tokens per day}
  # Addresses that replace a source's or a list's own.
  CompaniesHouseUrl: {Type: String, Default: ""}
  OpenCorporatesUrl: {Type: String, Default: ""}
  GleifUrl: {Type: String, Default: ""}
  ViesUrl: {Type: String, Default: ""}
  PlKrsUrl: {Type: String, Default: ""}
  PlVatUrl: {Type: String, Default: ""}
  FrEntreprisesUrl: {Type: String, Default: ""}
  NoBrregUrl: {Type: String, Default: ""}
  TavilyUrl: {Type: String, Default: ""}
  OpenSanctionsUrl: {Type: String, Default: ""}
  OfacSdnUrl: {Type: String, Default: ""}
  OfacNonSdnUrl: {Type: String, Default: ""}
  UnUrl: {Type: String, Default: ""}
  EuUrl: {Type: String, Default: ""}
  UkUrl: {Type: String, Default: ""}

Conditions:
  HasOnboardingBus: !Not [!Equals [!Ref OnboardingBusName, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    Handler: app.handler
    Layers: [!Ref CoreLayer]
    MemorySize: 512
    Timeout: 120
    LoggingConfig: {LogGroup: !Ref FunctionLogs}
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: kyb
        POWERTOOLS_METRICS_NAMESPACE: kyb
        KYB_RUNS_TABLE: !Ref RunsTable
        KYB_SHARED_TABLE: !Ref SharedTable
        KYB_BODIES_BUCKET: !Ref BodiesBucket
        KYB_LISTS_BUCKET: !Ref ListsBucket
        KYB_EVENT_BUS: !Ref EventBus
        KYB_KEYS_PATH: !Sub /kyb/${AWS::StackName}/keys
        KYB_SOURCES: !Ref Sources
        KYB_RATE_LIMITS: !Ref RateLimits
        KYB_OPENCORPORATES_MAX_RESULTS: !Ref OpenCorporatesMaxResults
        KYB_OWNER_THRESHOLD_PCT: !Ref OwnerThresholdPct
        KYB_POLICY: !Ref Policy
        KYB_MODEL: !Ref Model
        OPENAI_BASE_URL: !Ref ModelUrl
        KYB_MODEL_API: !Ref ModelApi
        KYB_MODEL_TIMEOUT_S: !Ref ModelTimeoutS
        KYB_MAX_TOOL_HOPS: !Ref MaxToolHops
        KYB_MAX_RUN_TOKENS: !Ref MaxRunTokens
        KYB_MAX_DAILY_TOKENS: !Ref MaxDailyTokens
        KYB_COMPANIES_HOUSE_URL: !Ref CompaniesHouseUrl
        KYB_OPENCORPORATES_URL: !Ref OpenCorporatesUrl
        KYB_GLEIF_URL: !Ref GleifUrl
        KYB_VIES_URL: !Ref ViesUrl
        KYB_PL_KRS_URL: !Ref PlKrsUrl
        KYB_PL_VAT_URL: !Ref PlVatUrl
        KYB_FR_ENTREPRISES_URL: !Ref FrEntreprisesUrl
        KYB_NO_BRREG_URL: !Ref NoBrregUrl
        KYB_TAVILY_URL: !Ref TavilyUrl
        KYB_OPENSANCTIONS_URL: !Ref OpenSanctionsUrl
        KYB_OFAC_SDN_URL: !Ref OfacSdnUrl
        KYB_OFAC_NON_SDN_URL: !Ref OfacNonSdnUrl
        KYB_UN_URL: !Ref UnUrl
        KYB_EU_URL: !Ref EuUrl
        KYB_UK_URL: !Ref UkUrl

Resources:
  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: x86_64}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [x86_64]
      RetentionPolicy: Delete

  # ---- The two ways in

  HttpApi:
    Type: AWS::Serverless::HttpApi
    Properties:
      Auth: {EnableIamAuthorizer: true, DefaultAuthorizer: AWS_IAM}
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRequestsPerSecond
        ThrottlingBurstLimit: !Ref ApiRequestsPerSecond
      AccessLogSettings:
        DestinationArn: !GetAtt ApiLogs.Arn
        Format: $context.requestTime $context.requestId $context.identity.userArn $context.httpMethod $context.path $context.status

  ApiFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/api
      Timeout: 29
      MemorySize: 1024
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - !Ref ReadListsPolicy
        - Statement:
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
            # Gives names, never values, and cannot be narrowed to a path.
            - {Effect: Allow, Action: ssm:DescribeParameters, Resource: "*"}
      Events:
        Routes:
          Type: HttpApi
          Properties: {ApiId: !Ref HttpApi, Method: ANY, Path: "/v1/{proxy+}"}

  EventBus:
    Type: AWS::Events::EventBus
    Properties: {Name: !Ref AWS::StackName}

  OnboardingRule:
    Type: AWS::Events::Rule
    Properties:
      EventBusName: !If [HasOnboardingBus, !Ref OnboardingBusName, !Ref EventBus]
      EventPattern: {detail-type: [Onboarding Requested]}
      Targets:
        - {Id: intake, Arn: !GetAtt IntakeQueue.Arn, DeadLetterConfig: {Arn: !GetAtt IntakeDeadLetters.Arn}}

  IntakeQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt IntakeDeadLetters.Arn, maxReceiveCount: 5}

  IntakeDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  IntakeQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref IntakeQueue, !Ref IntakeDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            # SQS takes one resource per statement, and reads this as the queue that holds the policy.
            Resource: "*"
            Condition: {ArnEquals: {aws:SourceArn: !GetAtt OnboardingRule.Arn}}

  IntakeFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/intake
      Timeout: 30
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      Policies:
        - !Ref CaseFilePolicy
        - Statement:
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: !GetAtt IntakeQueue.Arn

  # Not a SAM event, which would grant the function every queue in the account.
  IntakeMapping:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref IntakeFunction
      EventSourceArn: !GetAtt IntakeQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: 5}

  # ---- A run

  StateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      Type: STANDARD
      DefinitionUri: statemachine/research.asl.json
      DefinitionSubstitutions:
        IdentifyArn: !GetAtt IdentifyFunction.Arn
        CheckArn: !GetAtt CheckFunction.Arn
        TraceArn: !GetAtt TraceFunction.Arn
        LookupArn: !GetAtt LookupFunction.Arn
        ScreenArn: !GetAtt ScreenFunction.Arn
        ModelTurnArn: !GetAtt ModelTurnFunction.Arn
        ToolCallArn: !GetAtt ToolCallFunction.Arn
        ConcludeArn: !GetAtt ConcludeFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt IdentifyFunction.Arn
                - !GetAtt CheckFunction.Arn
                - !GetAtt TraceFunction.Arn
                - !GetAtt LookupFunction.Arn
                - !GetAtt ScreenFunction.Arn
                - !GetAtt ModelTurnFunction.Arn
                - !GetAtt ToolCallFunction.Arn
                - !GetAtt ConcludeFunction.Arn

  IdentifyFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/identify
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - !Ref RegisterKeysPolicy
        - Statement:
            - {Effect: Allow, Action: ssm:DescribeParameters, Resource: "*"}

  CheckFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/check
      Policies: [!Ref CaseFilePolicy, !Ref SharedTablePolicy, !Ref RegisterKeysPolicy]

  TraceFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/trace
      Timeout: 30
      Policies: [!Ref CaseFilePolicy]

  LookupFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/lookup
      Policies: [!Ref CaseFilePolicy, !Ref SharedTablePolicy, !Ref RegisterKeysPolicy]

  ScreenFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/screen
      MemorySize: 1769
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - !Ref ReadListsPolicy
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/opensanctions

  ModelTurnFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/model_turn
      Timeout: 900
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/model

  ToolCallFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/tool_call
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/tavily
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/opencorporates

  ConcludeFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/conclude
      Timeout: 60
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - Statement:
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}

  # ---- Upkeep

  CloseFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/close
      Timeout: 240
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - Statement:
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${StateMachine.Name}:*
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt UpkeepDeadLetters.Arn}
      Events:
        Stopped:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail: {stateMachineArn: [!Ref StateMachine], status: [FAILED, TIMED_OUT, ABORTED]}
        # The status event is best effort, and a run that never started has none.
        Sweep:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes), Input: '{"older_than_s": 300}'}

  RefreshListsFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/refresh_lists
      Timeout: 900
      MemorySize: 1769
      Policies:
        - !Ref ReadListsPolicy
        - Statement:
            - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${ListsBucket.Arn}/*"}
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt UpkeepDeadLetters.Arn}
      Events:
        Deployed:
          Type: EventBridgeRule
          Properties:
            Input: "{}"
            Pattern:
              source: [aws.cloudformation]
              detail-type: [CloudFormation Stack Status Change]
              detail:
                stack-id: [!Ref AWS::StackId]
                status-details: {status: [CREATE_COMPLETE, UPDATE_COMPLETE]}
        Refresh:
          Type: Schedule
          Properties: {Schedule: rate(6 hours), Input: "{}"}

  UpkeepDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  # ---- Data

  RunsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: {SSEEnabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: listed_at, AttributeType: S}
        - {AttributeName: shard, AttributeType: S}
        - {AttributeName: open_shard, AttributeType: S}
        - {AttributeName: reference_key, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: by_time
          KeySchema: [{AttributeName: shard, KeyType: HASH}, {AttributeName: listed_at, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: unfinished
          KeySchema: [{AttributeName: open_shard, KeyType: HASH}, {AttributeName: listed_at, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: by_reference
          KeySchema: [{AttributeName: reference_key, KeyType: HASH}, {AttributeName: listed_at, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}

  SharedTable:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: {SSEEnabled: true}
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}]
      TimeToLiveSpecification: {AttributeName: expires_at, Enabled: true}

  BodiesBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      # The same 35 days in which the table can be restored.
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules: [{Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 35}}]

  ListsBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  # ---- Permissions that several functions share

  CaseFilePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:Query], Resource: !GetAtt RunsTable.Arn}
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${BodiesBucket.Arn}/*"}

  RunIndexPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: !GetAtt RunsTable.Arn}
          - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${RunsTable.Arn}/index/*"}

  SharedTablePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem], Resource: !GetAtt SharedTable.Arn}

  ReadListsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${ListsBucket.Arn}/*"}
          # Without this, S3 reports a missing list as a denial.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt ListsBucket.Arn}

  RegisterKeysPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParameter
            Resource:
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/companies_house
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/opencorporates

  # ---- Monitoring

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  ApiLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  RunsFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A run ended without a verdict
      Namespace: kyb
      MetricName: RunsFailed
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  StepsFailingAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Steps keep failing, and are being retried
      Namespace: kyb
      MetricName: StepFailed
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ListRefreshAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A sanctions list could not be refreshed
      Namespace: kyb
      MetricName: ListRefreshFailed
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering with server errors
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref HttpApi}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IntakeDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An onboarding request started no run
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt IntakeDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  UpkeepDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Closing runs or refreshing lists failed after retries
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt UpkeepDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {"title": "Runs", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["kyb", "RunsFinished", "service", "kyb"],
            ["kyb", "ReviewRequired", "service", "kyb"],
            ["kyb", "RunsFailed", "service", "kyb"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Run time (p90)", "region": "${AWS::Region}", "stat": "p90", "metrics": [
            ["AWS/States", "ExecutionTime", "StateMachineArn", "${StateMachine}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Faults", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["kyb", "StepFailed", "service", "kyb"],
            ["kyb", "ListRefreshFailed", "service", "kyb"],
            ["AWS/ApiGateway", "5xx", "ApiId", "${HttpApi}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Queues", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IntakeQueue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${IntakeDeadLetters.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${UpkeepDeadLetters.QueueName}"]]}}
        ]}

Outputs:
  ApiUrl:
    Description: Base address of the API, whose requests are signed with SigV4
    Value: !Sub https://${HttpApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  EventBusName:
    Description: Carries Run Finished, and Onboarding Requested unless OnboardingBusName is set
    Value: !Ref EventBus
  KeysPath:
    Description: Where in Parameter Store the keys go
    Value: !Sub /kyb/${AWS::StackName}/keys
  AlarmTopicArn:
    Description: Every alarm is published here
    Value: !Ref AlarmTopic
