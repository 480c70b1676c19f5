from inbounds.cli import main

main()
