from madeby.cli import main

main()
