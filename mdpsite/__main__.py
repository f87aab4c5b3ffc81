from mdpsite.command import app

app(prog_name="mdpboard")
