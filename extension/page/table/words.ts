// What pagers and the messages around a table say, in the languages that the risk guard reads.

/** Matches a whole label, as `plainLabel` gives it. */
const whole = (...sources: string[]): RegExp => new RegExp(`^(?:${sources.join('|')})$`, 'u');

/** In lower case, without arrows, numbers and punctuation. */
export const plainLabel = (label: string): string =>
  label
    .toLowerCase()
    .replace(/\(.*?\)|（.*?）|[^\p{L}\p{M}]+/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();

const GO = '(?:(?:go|move|navigate) to (?:the )?|goto |show |load |zur |aller à la |ir a la |ir para a |转到|前往)?';
const ROWS = '(?:results|rows|items|entries|records|posts|products|orders)';

const NOT_ROWS = '(?:options|filters|details|info|information|columns|actions|settings|about|text)';

export const NEXT_PAGE = whole(
  `${GO}(?:next (?:page|${ROWS})|older(?: ${ROWS})?|nächsten? seite|page suivante|página siguiente|próxima página`,
  'pagina successiva|volgende pagina|następna strona|следующая страница|sonraki sayfa|halaman berikutnya',
  '下一?[页頁]|后一?页|次のページ(?:へ)?|다음 페이지|الصفحة التالية)',
);
/** These also lead on through a form, a tour or a manual. */
export const NEXT = whole(
  'next|forward|weiter|vor|nächste|suivante?|siguiente|próxim[oa]|seguinte|successiv[oa]|avanti|volgende|następna',
  'dalej|далее|впер[её]д|следующая|sonraki|berikutnya|selanjutnya|次へ?|다음|التالي|下一[个批]',
);
export const PREVIOUS = whole(
  `${GO}(?:prev(?:ious)?(?: page| ${ROWS})?|newer(?: ${ROWS})?|vorherigen?(?: seite)?|(?:page )?précédente?`,
  '(?:página )?anterior|(?:pagina )?precedente|vorige(?: pagina)?|poprzednia(?: strona)?|предыдущая(?: страница)?',
  'önceki(?: sayfa)?|sebelumnya|上一?[页頁]|前一?页|前へ|前のページ(?:へ)?|이전(?: 페이지)?|السابق)',
);
/** Within a pager, these mean the page before. */
export const BACK = whole('back|zurück|назад');
export const FIRST = whole(
  `${GO}(?:first(?: page)?|ersten?(?: seite)?|première(?: page)?|primera(?: página)?|primeira(?: página)?|первая`,
  '首[页頁]|第一[页頁]|最初|처음)',
);
export const LOAD_MORE = whole(
  `(?:load|show|see|view|fetch|get|display) (?:more|older|earlier)(?! ${NOT_ROWS})(?: \\p{L}+){0,2}|more ${ROWS}|load next(?: ${ROWS})?`,
  '(?:mehr|weitere)(?: \\p{L}+)? (?:laden|anzeigen)|(?:charger|afficher|voir) plus(?: de \\p{L}+)?|meer (?:laden|tonen)',
  '(?:cargar|mostrar|ver) m[áa]i?s|carregar mais|(?:carica|mostra) altr[io]|(?:pokaż|załaduj) więcej',
  '(?:показать|загрузить) (?:ещ[её]|больше)|daha fazla (?:göster|yükle)|muat lebih banyak',
  '(?:点击)?(?:加载|载入|載入|显示|顯示|查看)更多\\p{L}{0,3}|もっと見る|さらに(?:表示|読み込む)|더 ?보기|(?:تحميل|عرض) المزيد',
);
/** These may bring more rows, and as often lead somewhere else. */
export const MAYBE_MORE = whole(
  `(?!learn|read|find out)(?:\\p{L}+ ){0,2}(?:more|older|further)(?! ${NOT_ROWS})(?: \\p{L}+){0,2}|next (?:batch|set)|continue`,
  '更多|mehr|(?:show|see|view|load) all(?: \\p{L}+)?|查看全部|显示全部|alle anzeigen',
);

/** Such as "Next month" or "Previous slide". */
export const STEPS_OTHERWISE = whole('(?:go to )?(?:next|previous) .+');

export const LOADING = whole(
  '(?:loading|fetching)(?: \\p{L}+){0,3}|please wait|wird geladen|lädt|chargement(?: en cours)?|cargando|carregando',
  'caricamento|загрузка|(?:正在|数据|努力)?(?:加载|載入)(?:更多)?中?|読み込み中|로딩 ?중',
);
/** What stands in a list in place of rows. */
export const NO_ROWS = whole(
  `no (?:more|(?:more |matching )?(?:data|${ROWS}))(?: \\p{L}+){0,3}|nothing (?:more|found|to show|here)(?: \\p{L}+){0,2}`,
  `(?:the )?end(?: of (?:the )?(?:list|${ROWS}))?|that s all|keine (?:daten|einträge|ergebnisse)|aucune? (?:donnée|résultat)`,
  '暂无数据|没有(?:更多|数据)\\p{L}{0,3}|到底了|已(?:经)?(?:全部加载|加载全部)\\p{L}{0,2}',
);

/** Whether a row's whole text is about the list, and so no entry of it. */
export function isMessage(text: string): boolean {
  const label = text.length < 80 ? plainLabel(text) : '';
  return [LOADING, NO_ROWS, LOAD_MORE].some((words) => words.test(label));
}
