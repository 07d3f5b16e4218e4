from kyb_cli.main import main

main()
