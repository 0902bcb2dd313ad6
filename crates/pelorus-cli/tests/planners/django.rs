//! A list of instructions, and its recipe, on a real Django admin.

use pelorus_testkit::*;

const TASK: &str = "
    click Add next to Users
    set Username to marit
    type {{FIRST_PASSWORD}} in Password
    type {{FIRST_PASSWORD}} in Password confirmation
    click Save";

#[test]
fn a_list_creates_a_user_with_no_model_and_its_recipe_does_so_again() {
    let pelorus =
        Pelorus::new().credentials(Django::USERNAME, Django::PASSWORD).env("FIRST_PASSWORD", "tidal-Lantern-83");
    let create = |django: &Django| {
        let flags = ["--secret", "FIRST_PASSWORD", "--recipe", "user.toml", "--json"];
        pelorus.run(&[&["run", TASK, "--url", &django.url("/admin/")], &flags[..]].concat())
    };
    let first = Django::start();
    assert_eq!(create(&first).exits(0).json()["model_calls"], 0);
    assert!(first.users().contains(&"marit".to_owned()));
    let recipe = pelorus.read("user.toml");
    assert!(!recipe.contains("tidal-Lantern-83") && !recipe.contains(Django::PASSWORD), "{recipe}");

    let second = Django::start();
    create(&second).exits(0);
    assert!(second.users().contains(&"marit".to_owned()));
    assert_eq!(pelorus.read("user.toml"), recipe);

    // The name is taken now, so Save does not have its effect.
    create(&second).exits(1).says("user.toml");
}
