"""Words that carry grammar and no facts.

The six main languages have short lists of their own, because the published lists hold words
such as "opened", "world", "Jahr", "москва" and every small number.
"""

from functools import cache

_OWN = {
    "en": """
        a about above according across after again against all along already also although always am amid
        among an and another any are around as at be because been before being below between both but by can
        cannot could despite did do does doing down during each eg either else etc even ever every few for
        from further had has have having he hence her here hers herself him himself his how however i ie if
        in indeed instead into is it its itself just ll many may me meanwhile might more moreover most much
        must my myself neither never nevertheless no nor not now of off often on once one only onto or other
        others our ours ourselves out over own per quite rather re same several shall she should since so some
        still such than that the their theirs them themselves then there thereby therefore these they this
        those though through throughout thus to too toward towards under unless until up upon us ve very via
        was we were what whatever when whenever where whereas whereby wherever whether which while whilst who
        whom whose why will with within without would yet you your yours yourself
    """,
    "de": """
        ab aber alle allem allen aller allerdings alles als also am an andere anderem anderen anderer anderes
        ans auch auf aus ausser ausserdem bei beide beiden beim bereits bin bis bist bzw da dabei dadurch
        dafür dagegen daher damit danach dann daran darauf darin darüber das dass davon dazu dem den denen
        denn dennoch der deren des deshalb dessen dich die dies diese diesem diesen dieser dieses dir doch
        dort du durch ein eine einem einen einer eines einige einigen er es etwa etwas euch für gegen gewesen
        habe haben hat hatte hatten hätte hier hinter ich ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im
        immer in indem ins ist je jede jedem jeden jeder jedes jedoch jene jener jetzt kann kein keine keinem
        keinen keiner keines konnte konnten können könnte man mehr mehrere mein meine mich mir mit muss musste
        müssen nach nachdem neben nicht nichts nie niemals noch nun nur ob obwohl oder oft ohne schon sehr sei
        sein seine seinem seinen seiner seines seit selbst sich sie sind so solche soll sollen sollte sondern
        sowie sowohl trotz um und uns unser unsere unter viel viele vom von vor war waren was weder wegen weil
        welche welcher welches wenn wer werden wie wieder wir wird wo wobei worden wurde wurden während wäre
        würde zu zudem zum zur zwar zwischen über
    """,
    "fr": """
        a afin ai ainsi ait alors après au aucun aucune auprès aura aurait aussi autre autres aux avaient
        avait avant avec avoir ayant beaucoup car ce ceci cela celle celles celui cependant certaines certains
        ces cet cette ceux chaque chez ci comme comment contre dans de depuis des donc dont du durant dès déjà
        elle elles en encore entre environ est et eu eut eux furent fut ici il ils jamais je jusqu jusque la
        laquelle le lequel les lesquelles lesquels leur leurs lors lorsqu lorsque lui là ma mais me mes moi
        mon même mêmes ne ni non nos notre nous on ont ou où par parce parmi pas pendant peut peuvent plus
        plusieurs pour pourquoi puis qu quand que quel quelle quelles quelques quels qui quoi sa sans se selon
        sera serait ses si soit son sont sous souvent suis sur te tel telle tels toujours tous tout toute
        toutefois toutes très tu un une vers vos votre vous y à ça également étaient était étant été être
    """,
    "es": """
        a además ahora al algo alguna algunas algunos algún allí ambos ante antes aquel aquella aquí así
        aunque aún cada como con contra cual cuales cuando cuya cuyo cómo de del desde después donde durante e
        el ella ellas ello ellos en entonces entre era eran es esa esas ese eso esos esta estaba estaban estar
        estas este esto estos estuvo está están fue fuera fueron ha haber había habían hacia han hasta hay
        hubo jamás la las le les lo los luego me mediante mi mientras misma mismo mucha muchas mucho muchos
        muy más ni ninguna ningún no nos nuestra nuestro nunca o otra otras otro otros para pero por porque
        puede pueden pues que quien quienes qué se sea según ser será si sido siempre siendo sin sino sobre
        solo son su sus sí sólo tal también tampoco tan tanto te toda todas todo todos tras tu u un una unas
        uno unos varias varios y ya yo él
    """,
    "ru": """
        а без более будет будут будучи бы был была были было быть в вам вас весь во вот все всего всей всем
        всех всю вся всё вы где да даже для до его ее ей ему если есть еще ещё её же за затем здесь и из или
        им именно ими их к как какая какие какой ко когда которая которого которое которой котором которому
        которую которые который которым которыми которых кроме кто ли либо лишь между менее меня мне могут
        может можно мы на над нам нас не него нее ней нем нему нет неё ни никогда ним ними них но нём о об
        однако около он она они оно от очень перед по под пока после потом потому поэтому при про против с сам
        сама сами свое своего своей своем свои своим своих свой свою своя своё своём себе себя со среди та так
        такая также такие таким таких такой там те тем тех то тогда того тоже той только том тому тот ты у уже
        хотя чего чем через что чтобы эта эти этим этих это этого этой этом этому этот эту я является являются
        являлся являлась год года году годы годах годов годом гг
    """,
    "ja": """
        あっ あり ある あれ いう いた いて います いる おい おけ および から が こと この これ
        させ され しかし し する ず せ その それ た ため だ っ つい て で でき と な など なっ なら なり なる
        に の は ば へ ほか まし ます ません また まで も もの や よう よっ より よる られ る れ を です
        彼 彼女 年 月 日
    """,
    "zh": "的 了 是 在 和 与 與 及 或 也 都 而 被 于 於 他 她 它 这 這 那 年 月 日",
}

# Spelled with these capitals, they are names.
NOT_STOP_WORDS = frozenset({"May", "US", "WHO", "IT"})


@cache
def stop_words(language: str) -> frozenset[str]:
    """Case-folded. Empty for a language that has no list."""
    if language in _OWN:
        return frozenset(_OWN[language].split())
    import stopwordsiso

    # Grammar is short words: the long entries of the published lists are mostly content.
    return frozenset(
        word.casefold() for word in stopwordsiso.stopwords(language) if len(word) <= 4 and word.isalpha()
    )
