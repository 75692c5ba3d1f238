// The one list of the words that announce a secret. Fields, addresses, captured data and running text all read it.

/** The source of a pattern for each kind of secret, in lower-case words as `wordsOf` gives them. */
export const SECRET_WORDS = {
  password: [
    'pass ?(?:word|wd|wort|phrase)|\\bpwd\\b|mot de passe|contraseña|\\bsenha|пароль|パスワード|密码|密碼',
    '(?:recovery|seed|secret) (?:phrase|words)|kennwort|wachtwoord|palavra passe|hasło|şifre|\\bparola\\b|kata sandi',
    'كلمة (?:المرور|السر)|暗証番号|비밀번호|口令|助[记記][词詞]',
  ].join('|'),
  code: [
    '(?:one.?time|verification|security|authentication|authenticator|recovery|backup|auth|2fa|mfa|sms) (?:code|password)s?\\b',
    'pass ?code|\\bt?otp\\b|\\bpin\\b(?! code)|验证码|驗證碼|認証コード|確認コード|인증 ?번호',
    'bestätigungscode|sicherheitscode|code de vérification|código de verifica(?:ción|ção)|код подтверждения',
    'codice di verifica|verificatiecode|kod weryfikacyjny|doğrulama kodu|kode verifikasi|رمز التحقق',
  ].join('|'),
  card: [
    '\\b(?:card|cc) ?(?:number|num|no)\\b|\\b(?:cvv2?|cvc|csc)\\b|卡号|卡號|安全码|カード番号|카드 ?번호|номер карты|رقم البطاقة',
    'kartennummer|kaartnummer|n[uú]m[eé]ro (?:\\w+ ){0,2}(?:tarjeta|cartão|cart[ae]\\b)|numer karty|kart numarası|nomor kartu',
  ].join('|'),
  key: 'token|secret|credential|(?:api|private|access|licen[cs]e|signing|encryption|recovery|app) ?key|密钥|令牌',
  /** In a field's label, these count only with a value of the right shape. */
  maybeCode: [
    '^(?:enter )?(?:the |your )?(?:confirmation |access |log ?in |sign ?in )?(?:code|token|código|код)$',
    '\\bdigits?\\b|\\bcode\\b.*\\b(?:sent|texted|emailed|received|app)\\b',
  ].join('|'),
  /** Says of a field, even one that hides its text, that it is not for the password. */
  secondFactor: '\\b(?:t?otp|2fa|mfa|two factor|one ?time|authenticator|(?:verification|authentication) code)\\b',
  /** Codes that open no account. */
  ordinaryCode:
    '\\b(?:promo\\w*|coupon|voucher|discount|gift|referral|invite|post|postal|zip|area|country|product|tracking) ?(?:card )?code',
  maybeCard: '\\b(?:card|cc|pan)\\b|银行卡|信用卡',
  /** Secret as the name of a parameter or a JSON key, and ordinary words to a person. */
  protocol:
    'passw|pwd|signature|session|cookie|csrf|xsrf|verifier|assertion|mnemonic|saml|\\b(?:auth|authorization|bearer|sig|sid|jwt|pass|pw|pin|ssn|iban)\\b',
  /** Secret in a query or form, but elsewhere as often an error's code or a list's key. */
  doubtful: '\\b(?:code|key|ticket)$',
  /** Steps that a site lets anyone take who holds the link. */
  link: [
    'reset|recover|forgot|verif|confirm|activat|invit|magic|unlock|unsubscribe|one ?time|passwordless',
    '\\b(?:auth|oauth|sso|log ?in|sign ?in|join|claim|redeem|(?:web)?hooks?|key)\\b',
    'zur(?:ü|ue)cksetzen|r[ée]initiali|restablec|redefinir|recuper',
  ].join('|'),
} as const;
type SecretKind = keyof typeof SECRET_WORDS;

/** Names are compared as lower-case words, so that `apiKey`, `api_key` and `user[API-Key]` are alike. */
export function wordsOf(name: string): string {
  return name
    .slice(0, 200)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();
}

/** Makes a test of whether a name or label announces one of these kinds. */
export function announcing(...kinds: SecretKind[]): (name: string) => boolean {
  const pattern = new RegExp(kinds.map((kind) => SECRET_WORDS[kind]).join('|'));
  return (name) => pattern.test(wordsOf(name));
}

/** For the name of a parameter, a form's field or a JSON key. */
export const isSecretName = announcing('password', 'code', 'card', 'key', 'protocol');
export const isDoubtfulName = announcing('doubtful');

const RECORD =
  /\b(?:u?u?id|commits?|sha|rev|revision|ref|blob|tree|compare|orders?|invoices?|bookings?|products?|items?|issues?|runs?|builds?|documents?|docs?|d|files?|folders?)\b/;

/** Whether the name says that what follows it identifies a record, and so opens nothing. */
export const namesRecord = (name: string): boolean => RECORD.test(wordsOf(name));
