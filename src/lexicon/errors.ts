// What errors say. Each pattern has English first, then other languages, and then runtimes' and drivers' own words.
import { anyOf, inSequence } from '../base/text.js';

export const BUG = anyOf(
  /cannot (read|set) propert(y|ies) .{0,40}(undefined|null)|cannot destructure|cannot convert undefined or null/,
  /\S+ is not (a function|iterable|a constructor)\b/,
  /\bReferenceError\b|maximum call stack|cannot find (module|package) ['"]|circular structure|serialize a BigInt/,
  /\b(Attribute|Name|Key|Index|ZeroDivision|UnboundLocal|Import|ModuleNotFound|Recursion|Assertion)Error\b/,
  /'NoneType' object|object has no attribute|name '\w+' is not defined|no module named|cannot import name/,
  /object is not (callable|subscriptable|iterable)|can't be used in 'await'|unexpected keyword argument|list index out of range/,
  /is not JSON serializable|unable to serialize|unsupported operand type|cannot access local variable/,
  /\b(NullPointer|NullReference|ClassCast|ClassNotFound|(Array|String)?IndexOutOf(Bounds|Range)|InvalidCast|ConcurrentModification)Exception/,
  /NoClassDefFoundError|NoSuchMethodError|StackOverflow(Error|Exception)|object reference not set|because "[^"]+" is null/,
  /nil pointer dereference|runtime error: |assignment to entry in nil map|interface conversion: |json: unsupported (type|value)/,
  /\bpanicked at\b|\bpanic: |called `\w+::unwrap\(\)`|index out of bounds: the len/,
);
export const BUSY = anyOf(
  /rate.?limit|too many (requests|connections)|throttl|slow down|(try again|retry) (in|after) \d|\b(HTTP|status|code|error)\W{1,3}429\b|database is locked/,
  /quota\b.{0,20}\b(exceeded|exhausted|reached|used up)|(exceeded|reached|out of|insufficient)[\w ]{0,25}(quota|credits)/,
  /zu viele anfragen|trop de requêtes|demasiadas (solicitudes|peticiones)|слишком много запросов/,
  /过于频繁|限流|リクエストが多すぎ/,
);
export const CREDENTIALS = anyOf(
  /\b(sign|log)[ -]?in (first|required|to)\b|\b(please|must|need to|not) (be )?(sign|log)(ged|ed)?[ -]?in\b/,
  /\bunauthori[sz]ed\b|\bunauthenticated\b|\bnot (authenticated|authori[sz]ed)\b/,
  /\b(please|must|to) (re-?)?authenticate\b|\b(session|login) (has )?expired|\brun \W?\S+ (auth )?login\b|\bno account (is )?(connected|linked)/,
  /\bauth(entication|orization)? (is )?(required|failed|error|needed)|\b(HTTP|status|code|error)\W{1,3}401\b|\bNOAUTH\b/,
  /\b(invalid|missing|expired|bad|no|requires?( an?)?) (api[ _-]?key|(access|auth|api|bearer)[ _]token|credentials|token\W*$)/,
  /\btoken (has |is )?(expired|revoked)|\b(missing|invalid|no)_(token|api_key|credentials)|access denied for user|login failed for user/,
  inSequence(
    /(api[ _-]?key|(access|auth|api|bearer)[ _]token|[a-z]_token|credentials?)\b/,
    /.{0,30}\b(invalid|missing|expired|required|not (set|valid|found|configured|provided))/,
  ),
  /anmeld(en|ung)|nicht (angemeldet|autorisiert)|connectez-vous|non (autorisé|authentifié)|inici(e|ar) sesión|no autorizado|não autorizado/,
  /не авторизован|требуется авторизация|未授权|未登录|请先登录|认证失败/,
  /ログイン(して|が必要)|認証(に失敗|が必要)|로그인이 필요|인증/,
);
/** In whatever language, an error that names such a variable wants it set. */
export const KEY_VARIABLE = /\b[A-Z][A-Z_]{0,60}_(TOKEN|API_KEY|SECRET|PASSWORD)\b/;
export const NETWORK = anyOf(
  /\bE(CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|HOSTUNREACH)\b|fetch failed|failed to fetch\W*$|getaddrinfo|socket hang up/,
  /\b(network|connection|connect) ?(error|refused|failed|failure|reset|timed|closed|lost|terminated|aborted|attempts failed)/,
  /refused the connection|actively refused/,
  /\b(cannot|can't|could not|couldn't|failed to|unable to) (connect|reach|establish|resolve (host|address|name))|\bunreachable\b/,
  /\bcertificate\b|\b(TLS|SSL) (handshake|error|connection)|unexpected EOF|: EOF\b|broken pipe|\bEPIPE\b/,
  /\b(HTTP|status|code)\W{1,3}407\b|\bno (\w+ )?connection\W*$/,
  /name resolution|name or service not known|no such host|dial tcp|dns error|error sending request|max retries exceeded/,
  /\b(UnknownHost|Connect|Socket(Timeout)?|HttpRequest)Exception|ServerSelection|communications link failure/,
  /timed out|\w*timeout\w* ?(of \d|\d+ ?ms|exceeded|expired|error|exception)|\b(request|read|i\/o|gateway) ?timeout|deadline exceeded/,
  /\b(HTTP|status|code|error)\W{1,3}50[234]\b|bad gateway|\b(is|are) (down|offline)\b/,
  /verbindung\w* .{0,30}(abgelehnt|verweigert|fehlgeschlagen)|keine verbindung|zeitüberschreitung|connexion (refusée|impossible)/,
  /conexi[oó]n (rechazada|rehusada)|no se pudo conectar|conexão recusada/,
  /не удалось подключиться|в соединении отказано/,
  /连接(被拒绝|失败|超时)|无法连接|网络(错误|异常)|请求超时|接続(でき|に失敗|が拒否)/,
  /タイムアウト|연결할 수 없|시간 초과/,
);
export const SET_UP = anyOf(
  /\bforbidden\b|permission denied|insufficient[ _](scope|permission|privilege)|\b(HTTP|status|code)\W{1,3}40[23]\b/,
  /environment variable|\benv var|\b[a-z]+_[a-z_]+ (is )?not set\b|\bspawn \S+ ENOENT|command not found|executable (file )?(doesn't exist|not found)/,
  /\b(binary|executable|browser|chrom\w+|distribution|extension|plugin|add-?on)\b.{0,40}\b(not found|missing|required|does not exist)/,
  /\b(not|isn't|aren't) (\w+ )?(available|installed|enabled|licensed|running)\b|\bunavailable\b|\b(is|are) disabled\b/,
  // A tool that calls this a failure of its own, and does not say what to set, should not have been listed.
  /(?<!failed: .{0,60})(not|n't) configured|(not|n't) configured\b.{0,120}(\b(set|provide|pass|configure|add)\b|--\w)/,
  /\b(install|enable|requires?|needs?) (the |an? )?([\w-]+ ){0,3}(extension|plugin|add-?on|package|feature|licen[sc]e)\b|\b(pip|npm) install\b/,
  /\bonly (available|works|supported)\b|\bupgrade (to|your)\b|must be loaded via|"pg_stat_statements" does not exist/,
  /nicht (verfügbar|installiert|konfiguriert|aktiviert)|(pas|non) (disponible|install[ée]|configur[ée]|activ[ée])|indisponible/,
  /(no|não) (está )?(dispon[ií](ble|vel)|instalad|configurad)|недоступ|не установлен|не настроен/,
  /不可用|未安装|未配置|未启用|利用できません|インストールされていません|사용할 수 없|설치되어 있지/,
);
/** A database's complaint about a statement. Whose fault that is depends on who wrote the statement. */
export const BAD_STATEMENT = anyOf(
  /no such (table|column|function)|\b(column|relation|function|operator)\b.{0,80}does not exist|unknown column|\btable '[^']+' doesn't exist/,
  /invalid (column|object) name|\bORA-009\d\d|\bSQLSTATE\W{1,3}42|has no column named|ambiguous column|column reference .{0,40}ambiguous/,
  /syntax error at or near|near "[^"]*": syntax error|error in your SQL syntax|incorrect syntax near|bad SQL grammar|\b(Binder|Catalog) Error/,
  /incorrect number of bindings|bind message supplies|\bsql: (Scan error|expected \d+)|\bUndefined(Column|Table)\b/,
  /\b(spalte|relation)\b.{0,80}existiert nicht|\b(colonne|relation)\b.{0,80}n'existe pas/,
  /no existe la (columna|relación)|столбец .{0,80}не существует/,
  /\b(coluna|relação) .{0,80}não existe|(列|字段|关系) ?"[^"]+" ?(は存在しません|不存在)/,
);
export const NOT_FOUND = anyOf(
  /not.?found|no.?such|(does not|doesn't|not) exist|\bunknown\b(?! ?(\w+ )?(error|exception|failure|reason|problem))|\bENOENT\b|\b404\b/,
  /\bno \w+( \w+)? (with|has|named|found|for|match|exist)|(cannot|could not|couldn't|can't|unable to) (find|locate)|no rows (in|returned)/,
  /nicht gefunden|existiert nicht|\bkeine? \S+ gefunden|introuvable|non trouvé|n'existe pas|no (se )?encontr|no existe|não (foi )?encontrad|non trovat/,
  /не найден|не существует|未找到|找不到|没有找到|不存在|見つかりません/,
  /存在しません|찾을 수 없|존재하지 않/,
);
export const STATE = anyOf(
  /\b(call|run|use|open|load|start|select|create|connect|set|initiali[sz]e|launch|navigate|add)\b[^.\n]{0,60}\b(first|before|beforehand)\b/,
  /\bfirst,? (call|run|use|open|load|start|select|create|connect)\b|\bthen (try|retry|call)|\bis empty\b/,
  /\b(has been|was|is) closed\b|\balready (exists?|been|in use|\w+ed)\b/,
  /\b(no|not|nothing)( \w+){0,3} (active|open|current|connected|selected|started|loaded|running|playing|recorded|yet|initiali[sz]ed)\b/,
  /\bno \w+( \w+)? (available|exist|found)|\bnot (in )?an? (\w+ )?(repository|project|workspace)|\bnothing to \w+|\bstill (running|pending)/,
  /zuerst|\bkeine? .{0,30}(aktiv|geöffnet|geladen|ausgewählt)|d'abord|\baucune? .{0,30}(acti[fv]|ouvert|sélectionn)/,
  /primero|primeiro|сначала|请先|先に|먼저/,
);
export const INPUT = anyOf(
  /invalid|\bmust\b|required|requires|missing|\bexpected|should be|\bspecify\b|\bprovide\b|\beither\b|at (least|most)|one of/,
  /malformed|syntax|\bpars(e|ing)\b|not (a |an )?(valid|allowed|supported|permitted)|unsupported|unrecogni[sz]ed|out of range/,
  /too (short|long|large|small|many|few)|cannot be|can't be|denied|outside|validation|bad request|\b(400|422)\b|\bE(ISDIR|NOTDIR|EXIST|ACCES)\b/,
  /\b(IllegalArgument|NumberFormat|Argument(Null|OutOfRange)?|Format)Exception|cannot unmarshal|failed to deserialize/,
  /ungültig|erforderlich|\bfehlt\b|\brequis|obligatoire|manquant|inválid|obligatori|obrigatóri|requerid|\bfalta\b/,
  /неверн|недопустим|обязател|отсутствует|无效|缺少|必须|必填|不能为空|無効|必須|不正|잘못된|필수/,
);
/** It owns up, so that no value of ours is likely to be the cause. */
export const INTERNAL = anyOf(
  /\binternal|(unexpected|unknown|unhandled)( \w+)? (error|fail|exception)|went wrong|not (yet )?implemented|\b500\b|crash|corrupt|^Traceback/,
  /intern(er|e|o|al)? (server)?(fehler|error)|(erreur|error|erro|errore) (intern|inattendu|inesperad)|unerwarteter/,
  /внутренняя ошибка|内部(服务器|サーバー)?(错误|エラー)|내부.{0,4}오류/,
);
export const FAILURE = anyOf(
  /\bfail|exception|broken|\berror\b|\b(could not|couldn't|cannot|can't|unable to) \w/,
  /fehler|fehlgeschlagen|konnten? .{0,40}nicht|erreur|échec|échoué|impossible de|\berro(re)?\b|\bfall[óo]|no se pudo|falh(a|ou)/,
  /ошибка|не удалось|错误|錯誤|失败|异常|无法|エラー|失敗|できません|오류|실패/,
);

export const ALL_IS_WELL =
  /\b(no|0|zero|without) (\w+ )?(errors?|issues?|problems?|warnings?|changes?|differences?|violations?|failures?)\b( found)?/gi;
export const NEGATION = anyOf(
  /\b(not|never|sorry|unfortunately|down)\b|n't\b|⚠|\b(nicht|keine?|niet|inte|ikke|nie|ei|pas|não|impossibile|tidak|gagal)\b|không/,
  /(?<![а-яё])не(?![а-яё])|[ae]m[ae]d[ıi]|başarısız|無法|不能|未能|繁忙|ません|없|못/,
);

const NAME = /['"`‘“«»]? ?([a-z_][\w-]*) ?['"`’”«»]?/.source;
const QUOTED_OR_CODE = /(?:['"`‘“«»] ?([a-z_][\w-]*) ?['"`’”«»]|\b([a-z]+(?:_[a-z]+)+)\b)/.source;
const NOUN =
  /(?:param(?:eter|ètre|etro)?|parámetro|arg(?:ument)?o?|field|property|feld|champ|campo|параметр|参数|引数|パラメーター?)/
    .source;
const ABSENT =
  /(?:is |ist |est |es |は|が)?(?:required|missing|mandatory|not provided|fehlt|erforderlich|requis|manquant|obligatori|obligatoire|обязател|必須|是必|不能为空)/
    .source;
const LACKING =
  /(?:missing|缺少|falta|отсутствует|fehlende[rs]?)(?: \d+)?(?: el)?(?: ?(?:required|positional|keyword-only|mandatory|必需的?|必要|обязательный))*/
    .source;
export const DEMANDS = [
  `${LACKING} ?${NOUN}s?[:：]? ?${NAME}`,
  `${NOUN} ?${NAME} ?${ABSENT}`,
  `${NAME} ${NOUN} ${ABSENT}`,
  `${QUOTED_OR_CODE} ?(?:${ABSENT}|is a required)`,
  `required ${NOUN} ${NAME} (?:is |was )?(?:not|missing)`,
  `(?:^|\\n)${NAME}\\n\\s*(?:field required|missing required)`,
  `^\\W*(?:error: )?${NAME} is required\\W*$`,
].map((source) => new RegExp(source, 'i'));
export const NO_NAME =
  /^(a|an|the|this|is|required|missing|for|in|of|one|authentication|authorization|login|permission|approval|confirmation)$/i;

export const STACK_TRACE = anyOf(
  /(?:^|\n|\\n)[ \t]+at (?:async |new )?[^\n]{0,300}?[a-z>]:\d+(?::\d+)?\)?(?:$|\n|\\n|")/,
  /Traceback \(most recent call last\)|goroutine \d+ \[running\]|\.rb:\d+:in [`']|\.cs:line \d+/,
);

export const SPEAKS_OF_ARGUMENTS =
  /\b(argument|param(eter)?|input|field|request|id|identifier|value)s?\b|参数|引数|параметр/i;
export const OFFERS_CHOICE = /\b(either|one of|at least one|or|when|if|unless|oder|ou|или)\b|或|または/i;
export const UNKNOWN_TOOL =
  /\b(unknown|unsupported|unrecogni[sz]ed|no such) tool\b|\btool\W+([\w.-]+\W+)?(was |is )?(not found|unknown|does not exist)/i;
export const ASKS_FOR_MORE = /required|requires|missing|provide|specify|needs?\b/i;
/** What a parser of patterns or of queries says of text that was pasted into one. */
export const PARSER_COMPLAINT = anyOf(
  /invalid regular expression|nothing to repeat|multiple repeat|unterminated|unbalanced|missing \)|error parsing regexp|regex parse error/,
  /syntax error|unrecognized token|unclosed|PatternSyntaxException|ParseException|\bfts\d/,
);
export const ASKS_A_PERSON = anyOf(
  inSequence(
    /\b(ask|contact|consult|notify|escalate( this)? to|check with|confirm with|wait for) /,
    /(the |a |an |your )?(\w+ )?(user|human|person|operator|admin(istrator)?|support)\b/,
  ),
  /\b(human|person|user|operator|admin(istrator)?) (must|needs to|has to|should) (decide|review|approve|confirm|intervene|fix)/,
  /\b(human|manual) (review|decision|intervention|approval)\b/,
);
export const LAST_RESORT = /\b(if|unless|otherwise)\b[^.\n]*$/i;
/** A negation reaches to the end of its clause: "do not retry, ask a person" does ask. */
export const ENDS_NEGATED = /(\b(not|no need|never|without)|n't)\b(?:(?!\b(?:and|but|just|instead)\b)[^.,;:!\n–—])*$/i;
export const SAYS_WHAT_FITS = /\b(expected|must be|one of|unknown tool)\b/i;
export const ADVISES_RETRY = /\b(retry|try again)\b/i;
export const MISSES_ROOTS = /roots|method not found|-32601/i;
export const CALLS_INVALID = /invalid|malformed/i;
