"""`winkcam profiles`: list, rename and delete saved players."""

import json

import click


@click.group("profiles", invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """List, rename or delete the players that calibration has saved.

    PROFILE is a player's name, or the profile's file where two players share a name.

    \b
    Examples:
      winkcam profiles
      winkcam profiles rename Sam "Sam B."
      winkcam profiles delete sam-2.toml
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_all, as_json=as_json)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.pass_context
def list_all(ctx: click.Context, as_json: bool) -> None:
    """List the profiles. A broken file is named on standard error."""
    from winkcam.resources import user_folder
    from winkcam.setup.profiles import list_profiles

    as_json = as_json or bool(ctx.parent and ctx.parent.params.get("as_json"))
    profiles, broken = list_profiles()
    name_width = max((len(profile.name) for profile in profiles), default=0)
    for profile in profiles:
        saved = profile.saved and profile.saved.isoformat()
        winks_with = profile.eyes and profile.eyes.winks_with
        if as_json:
            fields = {"name": profile.name, "file": str(profile.path), "signal": profile.signal}
            click.echo(json.dumps(fields | {"winks_with": winks_with, "saved": saved}))
        else:
            how = f"winks with {winks_with} eye" if winks_with and profile.signal == "wink" else profile.signal
            file_name = profile.path and profile.path.name
            click.echo(f"{profile.name:{name_width}}  {how:21}  {saved or '':10}  {file_name}")
    if not as_json:
        click.echo("" if profiles else "No profiles yet: `winkcam calibrate` makes them.")
        click.echo(f"Your data folder is {user_folder()}")
    for error in broken:
        click.echo(error, err=True)


@command.command()
@click.argument("profile")
@click.argument("new_name")
def rename(profile: str, new_name: str) -> None:
    """Give PROFILE another name."""
    from winkcam.setup.profiles import load_profile, rename_profile

    old = load_profile(profile)
    click.echo(f"{old.name} is now {rename_profile(old, new_name).name}.")


@command.command()
@click.argument("profile")
def delete(profile: str) -> None:
    """Delete PROFILE. Sessions that used it keep their own copy."""
    from winkcam.setup.profiles import delete_profile, find_profile

    path = find_profile(profile)
    delete_profile(path)
    click.echo(f"Deleted {path}")
