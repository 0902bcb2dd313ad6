//! A real application. Its session is tried from Playwright among the session tests.

use pelorus_testkit::{Django, Pelorus};

#[test]
fn the_admin_is_signed_in_to_and_its_password_form_is_left_alone() {
    let django = Django::start();
    let pelorus = Pelorus::new().credentials(Django::USERNAME, Django::PASSWORD);
    pelorus.ok(&[
        "navigate",
        &django.url("/admin/password_change/"),
        &django.url("/admin/auth/user/add/"),
        &django.url("/admin"),
    ]);
    assert_eq!(django.posts().len(), 1);
}

#[test]
fn a_wrong_password_is_exit_1_after_exactly_one_post() {
    let django = Django::start();
    let pelorus = Pelorus::new().credentials(Django::USERNAME, "wrong-password-1");
    pelorus.run(&["navigate", &django.url("/admin/")]).exits(1).says("Please enter the correct username");
    assert_eq!(django.posts().len(), 1);
}
