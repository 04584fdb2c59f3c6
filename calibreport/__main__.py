from calibreport.cli import main

main(prog_name="calibreport")
