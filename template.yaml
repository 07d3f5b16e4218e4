AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Know-your-business research - registers, owners, sanctions and verified findings

Parameters:
  OnboardingBusName: {Type: String, Default: "", Description: The bus that carries requests if not the stack's own}
  AlarmEmail: {Type: String, Default: "", Description: Who is told of alarms}
  ApiRequestsPerSecond: {Type: Number, Default: 50, MinValue: 1}
  LogRetentionDays: {Type: Number, Default: 90}
  Console: {Type: String, Default: "off", AllowedValues: ["off", "on"], Description: Whether to host the console}
  ConsoleAddress: {Type: String, Default: "", AllowedPattern: "(https://[a-z0-9.-]+)?", Description: The console's custom domain}
  OidcIssuer: {Type: String, Default: "", AllowedPattern: "(https://.+)?", Description: Your sign-in provider if not a new Cognito pool}
  OidcClientId: {Type: String, Default: "", Description: The console's id at that provider}
  OidcScope: {Type: String, Default: "", Description: The scopes to ask for}
  OidcGroupsClaim: {Type: String, Default: "", Description: The ID token's claim that holds groups}
  OidcRoles: {Type: String, Default: "", Description: Comma list of GROUP=ROLE}
  OidcSignOutUrl: {Type: String, Default: "", Description: Where a browser goes after signing out}
  # The settings of kyb.settings, which also holds their defaults: blank means unset.
  Sources: {Type: String, Default: "", Description: Comma list of the enabled sources and lists}
  RateLimits: {Type: String, Default: "", Description: Comma list of SOURCE=CALLS/SECONDS}
  OpenCorporatesMaxResults: {Type: String, Default: "", Description: Rows per search}
  OwnerThresholdPct: {Type: String, Default: "", Description: The share that makes a beneficial owner}
  Policy: {Type: String, Default: "", Description: /opt/policy.toml if layers/core has that file}
  CountryRisk: {Type: String, Default: "", Description: /opt/countries.toml if layers/core has that file}
  ModelProvider: {Type: String, Default: "", AllowedValues: ["", openai, anthropic, bedrock]}
  Model: {Type: String, Default: "", Description: The model's name or its id on Bedrock}
  ModelUrl: {Type: String, Default: "", Description: The model's base URL}
  AnthropicUrl: {Type: String, Default: "", Description: Replaces Anthropic's address}
  ModelApi: {Type: String, Default: "", Description: responses or chat}
  ModelTimeoutS: {Type: String, Default: "", Description: Seconds per model turn}
  MaxToolHops: {Type: String, Default: "", Description: Rounds of tool calls per run}
  MaxRunTokens: {Type: String, Default: "", Description: Model tokens per run}
  MaxDailyTokens: {Type: String, Default: "", Description: Model tokens per day}
  Contact: {Type: String, Default: "", Description: The operator's e-mail address for sources that demand one}
  WebhookUrl: {Type: String, Default: "", Description: Where events are posted}
  # Addresses that replace a source's or a list's own. The first serves any source.
  SourceUrls: {Type: String, Default: "", Description: Comma list of SOURCE=ADDRESS}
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

Rules:
  BedrockNeedsAModel:
    RuleCondition: !Equals [!Ref ModelProvider, bedrock]
    Assertions:
      - Assert: !Not [!Equals [!Ref Model, ""]]
        AssertDescription: Bedrock has no default model. Set Model to the id of an inference profile.
  OwnProviderNeedsClient:
    RuleCondition: !Not [!Equals [!Ref OidcIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OidcClientId, ""]]
        AssertDescription: OidcIssuer needs OidcClientId

Conditions:
  HasConsole: !Equals [!Ref Console, "on"]
  HasConsoleAddress: !Not [!Equals [!Ref ConsoleAddress, ""]]
  HasUserPool: !And [!Condition HasConsole, !Equals [!Ref OidcIssuer, ""]]
  UsesBedrock: !Equals [!Ref ModelProvider, bedrock]
  HasOnboardingBus: !Not [!Equals [!Ref OnboardingBusName, ""]]
  HasWebhook: !Not [!Equals [!Ref WebhookUrl, ""]]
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
        KYB_CUSTOMERS_TABLE: !Ref CustomersTable
        KYB_SHARED_TABLE: !Ref SharedTable
        KYB_BODIES_BUCKET: !Ref BodiesBucket
        KYB_LISTS_BUCKET: !Ref ListsBucket
        KYB_EVENT_BUS: !Ref EventBus
        KYB_KEYS_PATH: !Sub /kyb/${AWS::StackName}/keys
        KYB_SOURCES: !Ref Sources
        KYB_CONSOLE: !Ref Console
        KYB_OIDC_ISSUER: !Ref OidcIssuer
        KYB_RATE_LIMITS: !Ref RateLimits
        KYB_OPENCORPORATES_MAX_RESULTS: !Ref OpenCorporatesMaxResults
        KYB_OWNER_THRESHOLD_PCT: !Ref OwnerThresholdPct
        KYB_POLICY: !Ref Policy
        KYB_WEBHOOK_URL: !Ref WebhookUrl
        KYB_COUNTRY_RISK: !Ref CountryRisk
        KYB_MODEL_PROVIDER: !Ref ModelProvider
        KYB_MODEL: !Ref Model
        OPENAI_BASE_URL: !Ref ModelUrl
        ANTHROPIC_BASE_URL: !Ref AnthropicUrl
        KYB_MODEL_API: !Ref ModelApi
        KYB_MODEL_TIMEOUT_S: !Ref ModelTimeoutS
        KYB_MAX_TOOL_HOPS: !Ref MaxToolHops
        KYB_MAX_RUN_TOKENS: !Ref MaxRunTokens
        KYB_MAX_DAILY_TOKENS: !Ref MaxDailyTokens
        KYB_CONTACT: !Ref Contact
        KYB_SOURCE_URLS: !Ref SourceUrls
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
        Variables:
          KYB_STACK_NAME: !Ref AWS::StackName
          KYB_DOCUMENTS_FUNCTION: !Ref DocumentsFunction
          KYB_PROBE_FUNCTION: !Ref ProbeFunction
          KYB_REFRESH_LISTS_FUNCTION: !Ref RefreshListsFunction
          KYB_RETENTION_FUNCTION: !Ref RetentionFunction
          KYB_STATE_MACHINE_ARN: !Ref StateMachine
          KYB_ANSWER_ADDRESS: !If [HasConsole, !If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint], ""]
          KYB_MONITOR_ARN: !Ref MonitorStateMachine
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - !Ref ReadListsPolicy
        - !Ref SharedTablePolicy
        - Statement:
            - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${BodiesBucket.Arn}/incoming/*"}
            - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${ListsBucket.Arn}/v1/own/*"}
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt RefreshListsFunction.Arn}
            # Without this, S3 reports a missing upload as a denial.
            - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt BodiesBucket.Arn}
            - {Effect: Allow, Action: states:StartExecution, Resource: [!Ref StateMachine, !Ref MonitorStateMachine]}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${MonitorStateMachine.Name}:*
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: [!GetAtt ProbeFunction.Arn, !GetAtt RetentionFunction.Arn]}
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt DocumentsFunction.Arn}
            - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt SharedTable.Arn}
            # Gives names, never values, and cannot be narrowed to a path.
            - {Effect: Allow, Action: ssm:DescribeParameters, Resource: "*"}
      Events:
        Routes:
          Type: HttpApi
          Properties: {ApiId: !Ref HttpApi, Method: ANY, Path: "/v1/{proxy+}"}

  # It opens customers' files, with libraries of its own. Only a model's reading takes long.
  DocumentsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: functions/documents
      Timeout: 900
      MemorySize: 1769
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt UpkeepDeadLetters.Arn}
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - !Ref ReadListsPolicy
        - !Ref SharedTablePolicy
        - Statement:
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
            - Effect: Allow
              Action: ssm:GetParameter
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/model
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/anthropic

  # Apart from the API, which may read no key.
  ProbeFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/probe
      Timeout: 26
      Policies:
        - !Ref SharedTablePolicy
        - !Ref RegisterKeysPolicy
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/tavily
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/opensanctions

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

  # ---- The console, which exists only when `Console` is on

  # Not SAM's HttpApi, which embeds its function's ARN: the function needs the pool's client, which needs this address.
  ConsoleApi:
    Type: AWS::ApiGatewayV2::Api
    Condition: HasConsole
    Properties:
      Name: !Sub ${AWS::StackName}-console
      ProtocolType: HTTP

  ConsoleIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Condition: HasConsole
    Properties:
      ApiId: !Ref ConsoleApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt ConsoleFunction.Arn
      PayloadFormatVersion: "2.0"

  # It has no authorizer, which could not send a browser to sign in. The function does that.
  ConsoleRoute:
    Type: AWS::ApiGatewayV2::Route
    Condition: HasConsole
    Properties:
      ApiId: !Ref ConsoleApi
      RouteKey: $default
      Target: !Sub integrations/${ConsoleIntegration}

  ConsoleStage:
    Type: AWS::ApiGatewayV2::Stage
    Condition: HasConsole
    Properties:
      ApiId: !Ref ConsoleApi
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRequestsPerSecond
        ThrottlingBurstLimit: !Ref ApiRequestsPerSecond
      # Without the address, which can hold a sign-in's code, a link's token or a searched name.
      AccessLogSettings:
        DestinationArn: !GetAtt ApiLogs.Arn
        Format: $context.requestTime $context.requestId console $context.httpMethod $context.status

  ConsolePermission:
    Type: AWS::Lambda::Permission
    Condition: HasConsole
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref ConsoleFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${ConsoleApi}/*

  ConsoleFunction:
    Type: AWS::Serverless::Function
    Condition: HasConsole
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: console
      Timeout: 29
      MemorySize: 1024
      Environment:
        Variables:
          KYB_API_FUNCTION: !Ref ApiFunction
          KYB_SESSION_SECRET: !Ref SessionSecret
          KYB_CONSOLE_URL: !If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint]
          KYB_USER_POOL: !If [HasUserPool, !Ref UserPool, ""]
          KYB_OIDC_ISSUER: !If [HasUserPool, !Sub "https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}/${UserPool}", !Ref OidcIssuer]
          KYB_OIDC_CLIENT_ID: !If [HasUserPool, !Ref UserPoolClient, !Ref OidcClientId]
          KYB_OIDC_SCOPE: !Ref OidcScope
          KYB_OIDC_GROUPS_CLAIM: !Ref OidcGroupsClaim
          KYB_OIDC_ROLES: !Ref OidcRoles
          KYB_OIDC_SIGN_OUT_URL: !If
            - HasUserPool
            - !Sub
              - https://${UserPoolDomain}.auth.${AWS::Region}.amazoncognito.com/logout?client_id=${UserPoolClient}&logout_uri=${Address}/signed-out
              - Address: !If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint]
            - !Ref OidcSignOutUrl
      Policies:
        - Statement:
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt ApiFunction.Arn}
            - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:PutItem], Resource: !GetAtt SharedTable.Arn}
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref SessionSecret}
            - !If
              - HasUserPool
              - {Effect: Allow, Action: cognito-idp:DescribeUserPoolClient, Resource: !GetAtt UserPool.Arn}
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/oidc

  SessionSecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasConsole
    Properties:
      Description: Signs the console's cookies
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # Kept, because the record names each person by their id in this pool.
  UserPool:
    Type: AWS::Cognito::UserPool
    Condition: HasUserPool
    # Older versions of the linter do not know IssuerConfiguration.
    Metadata: {cfn-lint: {config: {ignore_checks: [E3002]}}}
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolTier: ESSENTIALS
      # The form that KYB_OIDC_ISSUER has above.
      IssuerConfiguration: {Type: ORIGINAL}
      UsernameAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}
      AutoVerifiedAttributes: [email]
      MfaConfiguration: "ON"
      EnabledMfas: [SOFTWARE_TOKEN_MFA]
      Policies: {PasswordPolicy: {MinimumLength: 12, TemporaryPasswordValidityDays: 7}}
      AccountRecoverySetting: {RecoveryMechanisms: [{Name: verified_email, Priority: 1}]}
      AdminCreateUserConfig:
        AllowAdminCreateUserOnly: true
        InviteMessageTemplate:
          EmailSubject: Your sign-in to kyb
          EmailMessage: !Sub
            - "Sign in at ${Address} as {username}, with the temporary password {####}"
            - Address: !If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint]

  UserPoolClient:
    Type: AWS::Cognito::UserPoolClient
    Condition: HasUserPool
    Properties:
      UserPoolId: !Ref UserPool
      GenerateSecret: true
      PreventUserExistenceErrors: ENABLED
      SupportedIdentityProviders: [COGNITO]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid, email, profile]
      CallbackURLs:
        - !Join ["", [!If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint], /sign-in/callback]]
      LogoutURLs:
        - !Join ["", [!If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint], /signed-out]]

  # The prefix must be unique in the region, as an API's id is.
  UserPoolDomain:
    Type: AWS::Cognito::UserPoolDomain
    Condition: HasUserPool
    Properties: {UserPoolId: !Ref UserPool, Domain: !Sub "kyb-${ConsoleApi}", ManagedLoginVersion: 2}

  # A client has no sign-in pages until it has a style.
  UserPoolBranding:
    Type: AWS::Cognito::ManagedLoginBranding
    Condition: HasUserPool
    Properties: {UserPoolId: !Ref UserPool, ClientId: !Ref UserPoolClient, UseCognitoProvidedValues: true}

  ViewerGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    Properties: {UserPoolId: !Ref UserPool, GroupName: kyb-viewer}

  AnalystGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    Properties: {UserPoolId: !Ref UserPool, GroupName: kyb-analyst}

  ApproverGroup:
    Type: AWS::Cognito::UserPoolGroup
    Condition: HasUserPool
    Properties: {UserPoolId: !Ref UserPool, GroupName: kyb-approver}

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
        MatchArn: !GetAtt MatchFunction.Arn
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
                - !GetAtt MatchFunction.Arn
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
        - !Ref ReadListsPolicy

  MatchFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/match
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameter
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/opensanctions
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/companies_house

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
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/model
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/anthropic

  BedrockPolicy:
    Type: AWS::IAM::Policy
    Condition: UsesBedrock
    Properties:
      PolicyName: bedrock
      Roles: [!Ref ModelTurnFunctionRole, !Ref DocumentsFunctionRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource:
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${Model}
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
              # A model that is called by its own id, with no profile.
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${Model}
              # The model behind the profile GEOGRAPHY.MAKER.NAME, wherever the profile sends a call. NAME may hold a dot.
              - !Sub
                - arn:${AWS::Partition}:bedrock:*::foundation-model/${Maker}.${Name}*
                - Maker: !Select [1, !Split [".", !Sub "${Model}.none.none"]]
                  Name: !Select [2, !Split [".", !Sub "${Model}.none.none"]]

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
      # As ScreenFunction, since it screens again if a list has changed during the run.
      MemorySize: 1769
      Policies:
        - !Ref CaseFilePolicy
        - !Ref ReadListsPolicy
        - !Ref RunIndexPolicy
        - Statement:
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}

  # Does nothing unless the policy has the model brief each new case.
  BriefFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/brief
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      Policies:
        - !Ref CaseFilePolicy
        - !Ref SharedTablePolicy
        - Statement:
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
            - {Effect: Allow, Action: ssm:DescribeParameters, Resource: "*"}
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt UpkeepDeadLetters.Arn}
      Events:
        CaseOpened:
          Type: EventBridgeRule
          Properties:
            EventBusName: !Ref EventBus
            Pattern: {source: [kyb], detail-type: [Case Opened]}

  # ---- Watching the customers

  MonitorStateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      Type: STANDARD
      DefinitionUri: statemachine/monitor.asl.json
      DefinitionSubstitutions: {MonitorArn: !GetAtt MonitorFunction.Arn}
      Policies:
        - Statement:
            - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt MonitorFunction.Arn}
      Events:
        Daily:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"kind": "daily"}'
            DeadLetterConfig: {Arn: !GetAtt UpkeepDeadLetters.Arn}
        ListWritten:
          Type: EventBridgeRule
          Properties:
            Input: '{"kind": "list_change"}'
            DeadLetterConfig: {Arn: !GetAtt UpkeepDeadLetters.Arn}
            Pattern:
              source: [aws.s3]
              detail-type: [Object Created]
              detail: {bucket: {name: [!Ref ListsBucket]}, object: {key: [{suffix: /current.json}]}}

  MonitorDeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref UpkeepDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: "*"
            Condition:
              ArnEquals: {aws:SourceArn: [!GetAtt MonitorStateMachineDaily.Arn, !GetAtt MonitorStateMachineListWritten.Arn]}

  MonitorFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/monitor
      Timeout: 300
      # For a whole processor.
      MemorySize: 1769
      Environment:
        Variables: {KYB_STATE_MACHINE_ARN: !Ref StateMachine}
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - !Ref ReadListsPolicy
        - Statement:
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${StateMachine.Name}:*
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
            # For the index of parties, which each pass over the whole book replaces.
            - {Effect: Allow, Action: [s3:ListBucket, s3:ListBucketVersions], Resource: !GetAtt BodiesBucket.Arn}
            - {Effect: Allow, Action: [s3:DeleteObject, s3:DeleteObjectVersion], Resource: !Sub "${BodiesBucket.Arn}/parties/*"}

  # ---- The webhook. Its queues stay when it is turned off, so that no event is lost.

  WebhookRule:
    Type: AWS::Events::Rule
    Properties:
      State: !If [HasWebhook, ENABLED, DISABLED]
      EventBusName: !Ref EventBus
      # A request holds names, and is never passed on.
      EventPattern: {source: [kyb], detail-type: [{anything-but: [Onboarding Requested]}]}
      Targets:
        - {Id: webhook, Arn: !GetAtt WebhookQueue.Arn, DeadLetterConfig: {Arn: !GetAtt WebhookDeadLetters.Arn}}

  WebhookQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt WebhookDeadLetters.Arn, maxReceiveCount: 14}

  WebhookDeadLetters:
    Type: AWS::SQS::Queue
    Properties: {SqsManagedSseEnabled: true, MessageRetentionPeriod: 1209600}

  WebhookQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref WebhookQueue, !Ref WebhookDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: "*"
            Condition: {ArnEquals: {aws:SourceArn: !GetAtt WebhookRule.Arn}}

  WebhookFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/webhook
      Timeout: 30
      Environment:
        Variables: {KYB_WEBHOOK_QUEUE: !Ref WebhookQueue, KYB_WEBHOOK_DEAD_LETTERS: !Ref WebhookDeadLetters}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ChangeMessageVisibility]
              Resource: !GetAtt WebhookQueue.Arn
            - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt WebhookDeadLetters.Arn}
            - Effect: Allow
              Action: ssm:GetParameter
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/webhook

  WebhookMapping:
    Type: AWS::Lambda::EventSourceMapping
    Condition: HasWebhook
    Properties:
      FunctionName: !Ref WebhookFunction
      EventSourceArn: !GetAtt WebhookQueue.Arn
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: 2}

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
        - !Ref ReadListsPolicy
        - !Ref RunIndexPolicy
        - Statement:
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${StateMachine.Name}:*
            - {Effect: Allow, Action: states:StartExecution, Resource: !Ref StateMachine}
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
            - {Effect: Allow, Action: [s3:GetObject, s3:DeleteObject], Resource: !Sub "${BodiesBucket.Arn}/incoming/lists/*"}
            # Without this, S3 reports a missing upload as a denial.
            - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt BodiesBucket.Arn}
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

  # The only function that may delete a record.
  RetentionFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/retention
      Timeout: 900
      MemorySize: 1024
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - Statement:
            - Effect: Allow
              Action: dynamodb:DeleteItem
              Resource: [!GetAtt RunsTable.Arn, !GetAtt CustomersTable.Arn, !GetAtt SharedTable.Arn]
            - {Effect: Allow, Action: s3:ListBucketVersions, Resource: !GetAtt BodiesBucket.Arn}
            - {Effect: Allow, Action: [s3:DeleteObject, s3:DeleteObjectVersion], Resource: !Sub "${BodiesBucket.Arn}/*"}
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt UpkeepDeadLetters.Arn}
      Events:
        Daily:
          Type: Schedule
          Properties: {Schedule: rate(1 day), Input: "{}"}

  # Turns the runs of the first release into customers. Once that is done, it only reads two rows.
  UpgradeFunction:
    Type: AWS::Serverless::Function
    # So that no old code still writes when it starts.
    DependsOn: [ApiFunction, IntakeFunction, ConcludeFunction, CloseFunction]
    Properties:
      CodeUri: functions/upgrade
      Timeout: 600
      MemorySize: 1769
      Policies:
        - !Ref CaseFilePolicy
        - !Ref RunIndexPolicy
        - Statement:
            - {Effect: Allow, Action: [dynamodb:Scan, dynamodb:PutItem], Resource: !GetAtt SharedTable.Arn}
            - {Effect: Allow, Action: events:PutEvents, Resource: !GetAtt EventBus.Arn}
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
        CarryOn:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes), Input: "{}"}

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

  # Indexes only: the timelines that they follow from are in RunsTable.
  CustomersTable:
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
        - {AttributeName: listing, AttributeType: S}
        - {AttributeName: place, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: listings
          KeySchema: [{AttributeName: listing, KeyType: HASH}, {AttributeName: place, KeyType: RANGE}]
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
        Rules:
          # S3 can refuse rules whose prefixes overlap.
          - {Status: Enabled, Prefix: runs/, NoncurrentVersionExpiration: {NoncurrentDays: 35}}
          - {Status: Enabled, Prefix: parties/, ExpirationInDays: 3, NoncurrentVersionExpiration: {NoncurrentDays: 1}}
          - {Status: Enabled, Prefix: incoming/, ExpirationInDays: 1, NoncurrentVersionExpiration: {NoncurrentDays: 1}}
      # Browsers send documents straight here, because they can be larger than Lambda takes.
      CorsConfiguration: !If
        - HasConsole
        - CorsRules:
            - AllowedMethods: [POST]
              AllowedOrigins: [!If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint]]
        - !Ref AWS::NoValue

  ListsBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      NotificationConfiguration: {EventBridgeConfiguration: {EventBridgeEnabled: true}}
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
          # Whichever step first needs the run's customer looks it up.
          - {Effect: Allow, Action: dynamodb:Query, Resource: !GetAtt CustomersTable.Arn}

  RunIndexPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: !GetAtt RunsTable.Arn}
          - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${RunsTable.Arn}/index/*"}
          - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem], Resource: !GetAtt CustomersTable.Arn}
          - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${CustomersTable.Arn}/index/*"}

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
              # Any national register, which is named after its country: gr_gemi.
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/kyb/${AWS::StackName}/keys/??_*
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

  PassMissedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: No daily pass over the customers has finished for 36 hours
      Namespace: kyb
      MetricName: DailyPasses
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 36
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  PassFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A pass over the customers failed
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref MonitorStateMachine}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # These two keep their state between passes, so each sounds once.
  CasesHeldAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: So many customers changed at once that their cases are held
      Namespace: kyb
      MetricName: CasesHeld
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]

  ReviewsOverdueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Periodic reviews are overdue
      Namespace: kyb
      MetricName: ReviewsOverdue
      Dimensions: [{Name: service, Value: kyb}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: ignore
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
      AlarmDescription: Closing runs, refreshing lists or starting a pass failed after retries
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

  WebhookDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event could not be posted to the webhook
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt WebhookDeadLetters.QueueName}]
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
  ConsoleUrl:
    Condition: HasConsole
    Description: Where people sign in to the console
    Value: !If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint]
  ConsoleCallbackUrl:
    Condition: HasConsole
    Description: The redirect address to register with your own provider
    Value: !Join ["", [!If [HasConsoleAddress, !Ref ConsoleAddress, !GetAtt ConsoleApi.ApiEndpoint], /sign-in/callback]]
  ConsoleApiId:
    Condition: HasConsole
    Description: The HTTP API to map a custom domain to
    Value: !Ref ConsoleApi
  UserPoolId:
    Condition: HasUserPool
    Description: The Cognito pool that kyb invite adds people to
    Value: !Ref UserPool
  EventBusName:
    Description: Carries Run Finished, and Onboarding Requested unless OnboardingBusName is set
    Value: !Ref EventBus
  KeysPath:
    Description: Where in Parameter Store the keys go
    Value: !Sub /kyb/${AWS::StackName}/keys
  AlarmTopicArn:
    Description: Every alarm is published here
    Value: !Ref AlarmTopic
