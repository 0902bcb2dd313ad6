//! The words that say what a form, a button or an address is for.
//!
//! Programmers write markup in English whatever language the page speaks, so English comes first in each list. Two or
//! three words in a row are listed joined, without articles: `cerrarsesión` stands for "Cerrar la sesión". Words of
//! scripts that use no spaces match anywhere in a text. No word here says whether a page rejected something.

use std::{collections::HashMap, sync::LazyLock};

/// What a word is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    /// Logging in, in English.
    Login,
    /// Logging in, in other languages. Some of these also mean signing up, so a form's structure outweighs them.
    LocalLogin,
    /// The machinery of a login. A page of documentation may be about these too.
    Authentication,
    /// What may stand around a request, such as "please".
    Politeness,
    /// What joins a login to its provider, as in "Continue with Acme".
    With,
    Logout,
    /// Forms that must never be sent in the hope of logging in.
    OtherBusiness,
    Newsletter,
    /// A form's business, but also the name of a page that may show a login form in its own place.
    AccountPage,
    /// Asking someone who is logged in for their password again.
    Reauthentication,
    Confirm,
    UserName,
    Password,
    /// What a masked field holds if it is no user name.
    OtherSecret,
    OneTimeCode,
    /// What any short code may be called.
    ShortCode,
    PersonalDetail,
    Search,
    Submit,
    /// What buttons beside the submit button do.
    SideIssue,
    Help,
    Decline,
    Close,
    /// Granting an application access to an account.
    Consent,
    /// The same, but also what any application's own pages may be about.
    Grant,
    Terms,
    Passkey,
    Mail,
    /// What a mailed link that logs someone in is called, or does.
    MagicLink,
    /// Telling a site that a login was someone else's.
    Report,
    /// Putting an offer off, such as that of a second factor.
    Later,
}

const WORDS: &[(Topic, &str)] = &[
    (Topic::Login, "login signin logon"),
    (
        Topic::LocalLogin,
        "anmelden anmeldung einloggen inloggen aanmelden connexion connecter connectezvous \
         identifiezvous iniciarsesión iniciarsesion iniciasesión iniciarsessão acceder ingresar entrar accedi accesso \
         zaloguj logowanie přihlásit přihlášení prihlásiť bejelentkezés belépés autentificare loggain logginn logind \
         kirjaudu kirjautuminen giriş oturumaç masuk đăngnhập σύνδεση войти вход увійти вхід התחברות تسجيلالدخول ورود \
         ログイン サインイン 登录 登入 登錄 로그인 เข้าสู่ระบบ",
    ),
    (
        Topic::Authentication,
        "signon auth authenticate authorize sso oauth oidc openid saml unlock mfa 2fa otp totp twofactor",
    ),
    (
        Topic::Politeness,
        "please required to continue first bitte erforderlich veuillez requise por favor vereist się sisään yap yapın \
         пожалуйста",
    ),
    (Topic::With, "with via using mit über avec con com met med przez через ile dengan で 使用 通过 으로"),
    (
        Topic::Logout,
        "logout signout logoff abmelden ausloggen uitloggen afmelden déconnexion deconnexion déconnecter cerrarsesión \
         cerrarsesion terminarsessão salir sair esci disconnetti wyloguj odhlásit odhlásiť kijelentkezés kilépés \
         deconectare loggaut loggut logud kirjauduulos çıkış oturumukapat keluar đăngxuất αποσύνδεση выйти выход вийти \
         התנתקות تسجيلالخروج خروج ログアウト サインアウト 退出 登出 注销 로그아웃 ออกจากระบบ",
    ),
    (
        Topic::OtherBusiness,
        "signup register registration createaccount newaccount requestaccess registrieren registrierung \
         kontoerstellen registreren inschrijven lidworden accountaanmaken inscription inscrire créercompte \
         registrarse regístrate crearcuenta cadastrar cadastro criarconta registrati zarejestruj rejestracja \
         registrovat regisztráció registrera rekisteröidy kayıtol регистрация зарегистрироваться 新規登録 会員登録 注册 註冊 \
         회원가입 \
         delete deletes deleted deletion destroy remove deactivate closeaccount löschen kündigen verwijderen opheffen \
         opzeggen supprimer suppression eliminar borrar excluir apagar elimina eliminare usuń smazat törlés radera \
         slett slet poista sil удалить удаление видалити 削除 退会 删除 刪除 삭제 탈퇴 \
         changepassword passwordchange reset forgot forgotten lost recover vergessen zurücksetzen vergeten oublié \
         perdu olvidé olvidaste olvidado recuperar esqueci esqueceu dimenticata zapomniałem glömt glemt unohtuiko \
         забыли 忘れ 忘记 忘記",
    ),
    (Topic::Newsletter, "newsletter subscribe unsubscribe abonnieren nieuwsbrief abonner suscribirse"),
    (
        Topic::AccountPage,
        "settings profile preferences change update edit save create add join invite install setup confirm close \
         cancel transfer einstellungen speichern ändern instellingen opslaan wijzigen paramètres enregistrer modifier \
         guardar cambiar salvar salva zapisz сохранить 保存 変更",
    ),
    (Topic::Reauthentication, "sudo reauth reauthenticate reauthentication confirmaccess"),
    (
        Topic::Confirm,
        "confirm verify reenter bestätigen bevestig bevestigen confirmer confirmez confirmar confirma confirme \
         conferma potwierdź подтвердите 確認 确认 확인",
    ),
    (Topic::UserName, "user username userid login log email mail identifier identity account uid"),
    (
        Topic::Password,
        "password passwd passphrase passwort kennwort wachtwoord motpasse contraseña senha hasło heslo jelszó \
         lösenord passord adgangskode salasana şifre parola пароль パスワード 密码 密碼 비밀번호",
    ),
    (Topic::OtherSecret, "key apikey token secret"),
    (Topic::OneTimeCode, "otp totp mfa 2fa twofactor onetime authenticator"),
    (Topic::ShortCode, "code token passcode pin código codice kod код コード 验证码 코드"),
    (Topic::PersonalDetail, "name fullname firstname lastname surname phone tel nickname"),
    (Topic::Search, "search q query"),
    (Topic::Submit, "submit"),
    (Topic::SideIssue, "show hide toggle reveal visibility sso back cancel resend cookies"),
    (Topic::Help, "help trouble problems support privacy hilfe hulp aide ayuda ajuda aiuto pomoc помощь"),
    (
        Topic::Decline,
        "reject decline deny refuse necessary essential ablehnen verweigern weigeren refuser rechazar denegar recusar \
         negar rifiuta odrzuć отклонить 拒否 拒绝 거부",
    ),
    (
        Topic::Close,
        "close dismiss gotit schließen sluiten fermer cerrar fechar chiudi zamknij закрыть 閉じる 关闭 닫기",
    ),
    (
        Topic::Consent,
        "authorize authorise consent oauth autorisieren autoriseren autoriser autorizar autorizza autoryzuj 認可 授权",
    ),
    (
        Topic::Grant,
        "approve approval grant allow accept zulassen erlauben toestaan permitir consenti zezwól разрешить 許可 承認 允许 허용",
    ),
    (
        Topic::Terms,
        "terms conditions tos eula nutzungsbedingungen agb voorwaarden términos condiciones termos termini regulamin \
         условия 利用規約 条款 약관",
    ),
    (Topic::Passkey, "passkey passkeys webauthn securitykey fido パスキー 通行密钥"),
    (
        Topic::Mail,
        "email emailed mail mailed inbox mailbox postfach posteingang postvak courriel correo posta почту почта メール 邮件 邮箱 이메일",
    ),
    (Topic::MagicLink, "magic magiclink passwordless callback verification"),
    (Topic::Report, "report notme notyou wasnt didnt didnot lock block revoke secure"),
    (
        Topic::Later,
        "skip later notnow nothanks überspringen später overslaan ignorer plustard omitir mástarde ahorano pular \
         agoranão salta pomiń później пропустить позже スキップ 後で 跳过 稍后 나중에",
    ),
];

/// The words that turn an offer down, besides those of [`Topic::Decline`]. They are whole captions.
pub(super) const CANCELLING: &[&str] = &[
    "cancel",
    "abort",
    "no",
    "nothanks",
    "notnow",
    "skip",
    "dontallow",
    "donotallow",
    "back",
    "abbrechen",
    "nein",
    "annuleren",
    "nee",
    "annuler",
    "non",
    "cancelar",
    "annulla",
    "anuluj",
    "отмена",
    "キャンセル",
    "取消",
    "취소",
];

/// Words that say nothing, and are left out before the others are matched.
pub(super) const ARTICLES: &[&str] =
    &["a", "an", "the", "my", "your", "ein", "een", "un", "une", "una", "uma", "la", "de", "se", "s", "mon", "mi"];

static TOPICS: LazyLock<HashMap<&str, Vec<Topic>>> = LazyLock::new(|| {
    let mut topics: HashMap<&str, Vec<Topic>> = HashMap::new();
    for (word, topic) in entries() {
        topics.entry(word).or_default().push(topic);
    }
    topics
});

static UNSPACED: LazyLock<Vec<(&str, Topic)>> =
    LazyLock::new(|| entries().filter(|(word, _)| is_unspaced(word)).collect());

fn entries() -> impl Iterator<Item = (&'static str, Topic)> {
    WORDS.iter().flat_map(|(topic, words)| words.split(' ').map(|word| (word, *topic)))
}

/// Whether the text has letters of Thai, Chinese, Japanese or Korean, whose words run into each other.
pub(super) fn is_unspaced(text: &str) -> bool {
    text.chars().any(|letter| matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{d7af}'))
}

/// The topics of exactly this word.
pub(super) fn topics_of(word: &str) -> &'static [Topic] {
    TOPICS.get(word).map_or(&[], Vec::as_slice)
}

/// The known words inside a run of unspaced letters.
pub(super) fn words_within(run: &str) -> impl Iterator<Item = (&'static str, Topic)> {
    UNSPACED.iter().copied().filter(move |(word, _)| run.contains(word))
}
