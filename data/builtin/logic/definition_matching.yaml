# Model-written wording. The notation is explained in common.yaml.
definition: A $noun is called a "$term" if, and only if, it $rule. | “$term”是指符合下述条件的$noun：$rule。
one: $a
both: $a and $b | $a，并且$b
all_three: $a, $b and $c | $a，$b，并且$c
except: $a and $b, leaving out any that $c | $a，并且$b，但$c的除外
one_and_either: $a and, besides, $b or $c | $a，此外还须$b或者$c
either_except: $a and, besides, $b or $c, leaving out any that $d | $a，此外还须$b或者$c，但$d的一律除外
two_of_three: "meets at least two of these conditions: it $a, it $b, it $c | 在“$a”“$b”“$c”三项中至少满足两项"
over: more than $n | 超过$n
at_least: at least $n | 至少$n
under: fewer than $n | 不足$n
lastly: $a and $b | $a，$b
case: One that $clauses. | $clauses。
which_is: Which of these is a "$term"? | 根据定义，下列哪个$noun属于“$term”？
which_is_not: Which of these is NOT a "$term"? | 根据定义，下列哪个$noun不属于“$term”？
only_fit: "Only this case meets the definition: $case | 只有这一项符合定义：$case"
only_misfit: "Only this case falls short of the definition: $case | 只有这一项不符合定义：$case"
criteria: "A $noun is classed by these criteria: $criteria. | $noun按以下标准分类：$criteria。"
numbered: ($n) it $condition | ($n)$condition
meets_none: A "$term" meets none of them. | “$term”一项也不满足。
meets_all: A "$term" meets them all. | “$term”满足全部标准。
meets_only: A "$term" meets only $met. | “$term”只满足$met。
which_term: What is the term for a $noun that $case? | 某$noun$case，它属于哪一类？
this_does: So does this case. | 本例正是如此。
labels: gold; silver; blue; green; red; white; purple; bronze | 金级; 银级; 蓝标; 绿标; 红标; 白标; 紫标; 铜级
domains:
  - noun: parcel | 包裹
    term: $label parcel | $label包裹
    features:
      - {says: "goes by $x | 走$x", values: "air; sea; rail; road | 空运; 海运; 铁路; 公路"}
      - {says: "holds $x | 内装$x", values: "books; glass; food; clothes | 图书; 玻璃; 食品; 衣物"}
      - {says: "weighs $x kilos | 重$x公斤", range: [6, 30]}
      - {says: "takes $x days | 用时$x天", range: [6, 14]}
  - noun: course | 课程
    term: $label course | $label课程
    features:
      - {says: "teaches $x | 讲授$x", values: "music; law; history; cooking | 音乐; 法律; 历史; 烹饪"}
      - {says: "meets on $x | 在$x上课", values: "Mondays; Fridays; Sundays; Tuesdays | 周一; 周五; 周日; 周二"}
      - {says: "has $x students | 有$x名学员", range: [10, 40]}
      - {says: "lasts $x weeks | 为期$x周", range: [6, 20]}
  - noun: farm | 农场
    term: $label farm | $label农场
    features:
      - {says: "grows $x | 种植$x", values: "rice; tea; wheat; apples | 水稻; 茶叶; 小麦; 苹果"}
      - {says: "keeps $x | 饲养$x", values: "goats; bees; ducks; cattle | 山羊; 蜜蜂; 鸭子; 奶牛"}
      - {says: "covers $x hectares | 占地$x公顷", range: [8, 60]}
      - {says: "employs $x people | 雇有$x人", range: [6, 25]}
  - noun: hotel | 旅馆
    term: $label hotel | $label旅馆
    features:
      - {says: "stands by a $x | 位于$x旁", values: "lake; station; forest; market | 湖泊; 车站; 森林; 集市"}
      - {says: "is built of $x | 用$x建成", values: "wood; stone; brick; concrete | 木材; 石材; 红砖; 混凝土"}
      - {says: "has $x rooms | 有$x间客房", range: [12, 80]}
      - {says: "has been open $x years | 已开业$x年", range: [6, 30]}
