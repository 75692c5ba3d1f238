// What a page's message means, in the most used languages of the web. These are pure functions of the text.

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu');
/** `\b` knows only ASCII letters. */
const words = (pattern: string): string => `(?<!\\p{L})(?:${pattern})(?!\\p{L})`;

const ERROR = anyOf(
  '^\\P{L}*(?:error|invalid|incorrect|wrong|unable to|cannot|failed|failure|required$)(?!\\p{L})',
  words('(?:is|are) (?:required|invalid|not valid|incorrect|wrong|not allowed|too (?:short|long|large|many))'),
  words(
    "must (?:be|have|contain|match)|please (?:enter|input|fill|choose|select|provide)|(?:can ?not|can['’]t) be (?!undone|reversed|recovered|restored)\\p{L}+",
  ),
  words("went wrong|could not|couldn['’]t|failed to|unable to|not (?:been )?(?:saved|sent)|an error|error occurred"),
  words('(?:save|saving|update|upload|request|login|sign-in|payment|validation|operation|delete) failed'),
  words("already (?:exists|taken|in use)|(?:do|does) not match|(?:don|doesn)['’]t match|(?:permission|access) denied"),
  words('fehler|fehlgeschlagen|ungültig\\p{L}*|konnten? nicht|nicht gespeichert|ist erforderlich|pflichtfeld'),
  words("erreur|échec|échoué|impossible d[e'’]\\p{L}*|invalide|n['’](?:a|ont) pas pu|est (?:obligatoire|requis)"),
  words(
    'no se (?:pudo|pudieron|ha podido|han podido|puede(?! deshacer))|un error|no (?:es )?válid[oa]|inválid[oa]|es obligatori[oa]',
  ),
  words('erro|falha|falhou|não foi possível|é obrigatóri[oa]'),
  words('errore|impossibile|non (?:è )?riuscit[oa]|non valid[oa]|è obbligatori[oa]'),
  words('fout|mislukt|ongeldig\\p{L}*|kon niet|is verplicht'),
  words('błąd|nie udało się|nieprawidłow\\p{L}+|jest wymagan\\p{L}'),
  words('ошибка|не удалось|неверн\\p{L}+|невозможно|обязательное поле'),
  words('hata|başarısız|geçersiz|\\p{L}+[ae]m[ae]d[ıi]'),
  '必填|不能为空|请输入|错误|錯誤|失败|失敗|不正确|无效|出错',
  'エラー|できませんでした|入力してください|正しくありません|必須です',
  '오류|실패|수 없습니다',
);

/** Words that tell of an error only beside a fault: an invitation, too, can be declined. */
const APOLOGY = anyOf(
  words('sorry|oops|try again|unable|unavailable|declined|denied|expired|failed'),
  words('leider|erneut|désolé|réessayer|lo sentimos|de nuevo|novamente|riprova|opnieuw|ponownie|попробуйте'),
  '抱歉|重试|无法|もう一度|다시 시도',
);

const NO_ERROR = anyOf(
  words('(?:no|0|without|keine?|aucune?|sans|sin|sem|nessun|geen) (?:err|fehler|fout|fail)\\p{L}*'),
);

const DONE = anyOf(
  words('success\\p{L}*|saved|deleted|removed|added|created|updated|sent|archived|cancell?ed|thank\\p{L}*'),
  words(
    'erfolgreich|gespeichert|gelöscht|succès|enregistré\\p{L}*|supprimé\\p{L}*|éxito|guardad\\p{L}+|eliminad\\p{L}+',
  ),
  words('sucesso|salv[oa]|successo|opgeslagen|verwijderd|успешно|сохранен\\p{L}*|удал[её]н\\p{L}*'),
  '成功|已保存|已删除|しました|되었습니다',
);

const BUSY = anyOf(
  '^\\w+ing\\b.{0,30}(?:…|\\.{3})$',
  '^(?:loading|saving|sending|submitting|processing|please wait)[.…]*$',
  '^(?:wird|werden|bitte warten|veuillez patienter|bezig|trwa) .{0,30}$',
  '^.{0,30}(?:en cours|in corso|läuft|wird \\p{L}+)\\s?(?:…|\\.{3})?$',
  '^(?:\\p{L}+(?:ndo|ment|aggio|anie|ение|yor)|speichern|laden|senden|opslaan|envoi|загрузка|отправка)(?: .{0,20})?\\s?(?:…|\\.{3})$',
  '^正在.{1,12}$|^.{1,10}(?:中|중|しています)(?:…|\\.{3})$',
);

export function tellsOfError(text: string, afterFault = false): boolean {
  return !NO_ERROR.test(text) && (ERROR.test(text) || (afterFault && APOLOGY.test(text)));
}

/** "Deleted" in red, or "No errors" in a box for errors, is good news whatever its look. */
export function tellsOfSuccess(text: string): boolean {
  const isDenied = anyOf(words("not|no|never|nicht|pas|não|non|niet|не|\\p{L}+n['’]t")).test(text);
  return NO_ERROR.test(text) || (DONE.test(text) && !isDenied && !tellsOfError(text, true));
}

/** "Saving…" shows that work began, not how it ended. */
export const tellsOfWaiting = (text: string): boolean => BUSY.test(text);
