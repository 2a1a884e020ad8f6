# Model-written wording and world knowledge. The notation is explained in common.yaml.
assumed:
  - Which assumption makes the conclusion follow? | 补充以下哪项前提，能使结论必然成立？
  - The conclusion is certain if which of these is added? | 加上以下哪项，上述结论就一定成立？
gap: The argument lacks the step from "$a" to "$b". | 论证缺少从“$a”到“$b”的一步。
parallel: Which argument has the same pattern of reasoning? | 以下哪项与上述推理的结构相同？
same_form: Each of the two arguments $form. | 两个推理都是$form。
method: How does the argument proceed? | 上述推理是如何进行的？
it: It $form. | $form。
compare_steps: Compare the second premise and the conclusion with the first premise. | 把第二个前提和结论同第一个前提对照。
forms:
  affirms_condition: infers a result from its condition being met | 由条件成立推出结果成立
  denies_result: infers from a missing result that its condition is unmet | 由结果不成立推出条件不成立
  affirms_result: infers from a result that its condition is met | 由结果成立推出条件成立
  denies_condition: infers from an unmet condition that the result is missing | 由条件不成立推出结果不成立
  excludes_one: rejects one of two exclusive claims as the other holds | 由互斥两项之一成立推出另一项不成立
  denies_one: accepts one of two exclusive claims as the other fails | 由互斥两项之一不成立推出另一项成立
  chain_forward: follows a chain of two rules from its start to its end | 顺着两条规则从起点推到终点
  chain_backward: follows a chain of two rules backwards | 逆着两条规则从终点推到起点
  shared_result: infers one condition from another that has the same result | 由一个条件推出结果相同的另一个条件
  shared_condition: infers one result from another that has the same condition | 由一个结果推出条件相同的另一个结果
observed: It turns out that $a, while $b. | 现已知$a，而$b。
accounts: Which of these fits all the facts and would account for the finding that $a? | 以下哪项与全部事实相容，并且能解释为什么$a？
leads: Then $a, and so $b. | 于是$a，进而$b。

causal_claim:
  - Last year a $one introduced $measure. It then saw $result. A report credits $measure for this. | 某$one去年推行了$measure，随后$result。一份报告认为这是$measure的功劳。
  - After bringing in $measure, a $one recorded $result. An analyst concludes that the one caused the other. | 某$one推行$measure之后，$result。分析人员据此认为前者导致了后者。
which_weakens: Which of these, if true, most weakens that conclusion? | 以下哪项如果为真，最能削弱上述结论？
which_strengthens: Which of these, if true, most strengthens that conclusion? | 以下哪项如果为真，最能支持上述结论？
why_weakens: It suggests that the change would have been seen without $measure too. | 该项表明，即使没有$measure，也会看到这一变化。
why_strengthens: It ties the change to $measure, which makes other causes less likely. | 该项把变化同$measure联系起来，降低了其他原因的可能性。
measures:
  - town; towns; speed cameras; fewer crashes | 城镇; 城镇; 测速拍照; 事故减少了
  - school; schools; free breakfasts; higher marks | 学校; 学校; 免费早餐; 成绩提高了
  - factory; factories; longer breaks; fewer defects | 工厂; 工厂; 工间休息; 次品减少了
  - hospital; hospitals; text reminders; fewer missed visits | 医院; 医院; 短信提醒; 爽约减少了
  - supermarket; supermarkets; loyalty cards; higher sales | 超市; 超市; 会员积分; 销量上升了
  - farm; farms; drip irrigation; larger harvests | 农场; 农场; 滴灌; 产量提高了
  - library; libraries; evening opening; more loans | 图书馆; 图书馆; 夜间开放; 借阅量上升了
  - company; companies; flexible hours; fewer resignations | 公司; 公司; 弹性工时; 离职减少了
weakens:
  - similar $peers without $measure saw the same change | 未推行$measure的同类$peers也有同样的变化
  - the trend began a year earlier | 这一趋势早一年就已出现
  - the $one changed how it counts in the very same month | 该$one恰在同月改变了统计口径
  - the change was just as large in the parts of the $one that went without $measure | 该$one内未推行$measure的地方，变化幅度也一样大
strengthens:
  - similar $peers without $measure saw no such change | 未推行$measure的同类$peers没有这种变化
  - a pause in the scheme undid the gain | 措施一暂停，成效就消失
  - other $peers that did the same soon saw the same change | 其他$peers照做后很快也有同样的变化
  - the change was largest in the parts of the $one that made most use of $measure | 该$one内$measure推行得越彻底的地方，变化就越大
irrelevant:
  - the scheme cost more than planned | 该措施的花费超出了预算
  - a local paper wrote about the scheme | 当地报纸报道过此事
  - several other $peers have asked for a copy of the figures | 另有几个$peers来函索取过相关的数据
  - the idea of $measure was first raised at a spring meeting | 推行$measure的想法是在春季会议上提出的
  - the $one is nearly forty years old | 该$one已有近四十年历史
  - the person who proposed $measure to the $one has since been asked to speak about it | 向该$one提议$measure的那个人后来受邀介绍过这件事
  - the figures were printed in colour | 数据是彩色印刷的

explain:
  - Which of these, if true, best explains this? | 以下哪项如果为真，最能解释上述现象？
  - Which fact would do most to account for this? | 以下哪项最有助于说明其中的原因？
reconciles: "Only this lets both facts hold together: $fact | 只有这一项能让两个事实同时说得通：$fact"
surprises:
  - facts: A bakery sold more loaves this year than last, yet its profit on bread fell. | 某面包店今年卖出的面包比去年多，面包的利润却下降了。
    explains: Flour cost the bakery far more.; The bakery cut the price of each loaf by half this year. | 面粉进价大涨。; 该店今年把每个面包的售价降了一半。
    fails: The bakery's rent fell.; The bakery opens at six.; Its bread is popular with the people who live nearby.; The bakery wasted much less dough this year than it did last year. | 店租降了。; 该店六点开门。; 该店的面包很受附近居民欢迎。; 该店今年浪费的面团比去年少了很多很多。
  - facts: The best surgeon at a hospital loses more patients than her colleagues do. | 某医院医术最好的外科医生，病人死亡率反而比同事高。
    explains: She takes the gravest cases.; Patients whom other surgeons dare not treat are sent to her. | 她专接危重病人。; 其他医生不敢收治的病人都转给了她。
    fails: She trained abroad.; Her nurses are the best.; She operates with the newest equipment in the hospital.; Her patients are on average younger and fitter than her colleagues' patients. | 她曾留学。; 她的护士最出色。; 她做手术用的是全院最新的设备。; 她的病人平均比同事的病人更年轻、更健壮。
  - facts: A city doubled its cycle lanes and made each ride safer, yet cycling injuries rose. | 某市自行车道增加了一倍，每次骑行都更安全了，骑车受伤的人却多了。
    explains: Far more people now cycle.; The number of rides in the city has tripled since then. | 骑车的人大增。; 此后全市的骑行次数增加到了三倍。
    fails: The lanes are green.; More cyclists wear helmets.; Cars now drive more slowly near the cycle lanes.; The cycle lanes were finished two months ahead of the city's schedule. | 车道是绿色的。; 戴头盔的人多了。; 汽车在车道附近开得更慢了。; 这些自行车道比市里的计划提前两个月完工。
  - facts: A family bought a heater that uses less power an hour, yet its heating bill went up. | 某家庭换了每小时更省电的取暖器，取暖电费却上涨了。
    explains: The heater now runs all day.; The price of electricity rose sharply in the same winter. | 取暖器整天开着。; 同一个冬天里，当地电价大幅上涨。
    fails: The winter was mild.; The heater is very quiet.; The family fitted thicker windows to keep the heat in.; The family gave its old heater to a neighbour who lives across the street. | 冬天很暖和。; 取暖器很安静。; 这家人为了保温换上了厚窗户。; 这家人把旧取暖器送给了住在街对面的邻居。
  - facts: A lake was stocked with many more trout, yet anglers caught fewer than before. | 某湖投放了大量鳟鱼，垂钓者钓到的鳟鱼却比以前少。
    explains: Otters ate most of the trout.; Fishing in the lake was banned for most of the season. | 鳟鱼多被水獭吃了。; 该湖在本季的大部分时间里禁止垂钓。
    fails: Trout are spotted.; Anglers used better bait.; More anglers came to the lake than in earlier years.; The trout came from a hatchery that also supplies several other lakes. | 鳟鱼有斑点。; 鱼饵更好了。; 来该湖垂钓的人比往年更多。; 这些鳟鱼来自一家也给其他湖泊供货的养殖场。
  - facts: A town hired more police, yet the number of thefts on its records went up. | 某镇增加了警力，登记在案的盗窃案却增多了。
    explains: More victims now report thefts.; The police now record small thefts that they used to ignore. | 更多失主肯报案了。; 警方如今会登记过去不予理会的小案。
    fails: The police wear blue.; Many thieves left the town.; Most homes in the town were fitted with stronger locks.; The new police officers were trained at a college in the nearest large city. | 警服是蓝色的。; 许多小偷离开了。; 镇上多数住户换了更结实的锁。; 新警员都是在邻近大城市的一所警校受训的。
  - facts: A theatre raised its ticket prices and sold fewer tickets, yet it earned more. | 某剧院提高票价后售票减少，收入却增加了。
    explains: Prices rose more than sales fell.; The theatre began to rent out its hall on free evenings. | 涨价幅度远超减量。; 剧院开始在没有演出的晚上出租场地。
    fails: The seats are red.; The theatre closed its bar.; The theatre lost the grant that the city used to pay.; Many of the theatre's regular visitors complained about the new ticket prices. | 座椅是红色的。; 剧院关了酒吧。; 剧院失去了市里以往给的补贴。; 剧院的许多老观众都对新的票价表示了不满。
  - facts: An airline bought faster planes, yet its flights now take longer from gate to gate. | 某航空公司换了更快的飞机，航班全程用时却变长了。
    explains: Runway queues have grown.; Its planes must now fly a long way round closed airspace. | 排队起飞更久了。; 航班如今必须远远绕开关闭的空域。
    fails: The planes are white.; Its routes are now shorter.; The new planes have more seats than the old ones had.; The airline has moved to gates that lie much closer to the runway than before. | 飞机是白色的。; 航线缩短了。; 新飞机的座位比旧飞机更多。; 该公司改用了比以前离跑道近得多的登机口。
