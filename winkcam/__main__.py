from winkcam.cli import main

main(prog_name="winkcam")
