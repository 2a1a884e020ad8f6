# Model-written wording. The notation is explained in common.yaml.
all: All $a are $b. | 所有$a都是$b。
none: No $a are $b. | 所有$a都不是$b。
some: Some $a are $b. | 有的$a是$b。
some_not: Some $a are not $b. | 有的$a不是$b。
every: Every $a in the club is a $b. | 俱乐部里的每位$a都是$b。
is: $name is a $a in the club. | $name是俱乐部里的$a。
trades: painter; cyclist; singer; doctor; gardener; swimmer; poet; teacher; pilot; dancer; lawyer; baker | 画家; 骑手; 歌手; 医生; 园丁; 泳者; 诗人; 教师; 飞行员; 舞者; 律师; 面包师
settings:
  - opening: In a certain town, each group named here has members. | 某镇上，下面提到的每类人都存在。
    groups: painters; cyclists; singers; doctors; gardeners; poets; volunteers; landlords; runners | 画家; 骑手; 歌手; 医生; 园丁; 诗人; 志愿者; 房东; 跑者
  - opening: A firm has at least one person of each kind named here. | 某公司里，下面提到的每类人都至少有一位。
    groups: engineers; managers; shareholders; graduates; commuters; trainers; translators; drivers | 工程师; 经理; 股东; 研究生; 通勤者; 培训师; 翻译; 司机
  - opening: A shop stocks goods of each kind named here. | 某商店里，下面提到的每类商品都有货。
    groups: imports; gifts; bestsellers; toys; ornaments; bargains; handicrafts; souvenirs | 进口货; 礼品; 畅销品; 玩具; 饰品; 特价品; 手工艺品; 纪念品
must:
  - Which of the following must be true? | 以下哪项一定为真？
  - Which conclusion follows from these statements? | 由此可以推出以下哪项？
which_of_two: "Conclusion I: $first Conclusion II: $second Which of them must be true? | 结论一：$first结论二：$second哪个结论一定为真？"
outcomes: Only I follows.; Only II follows.; Both follow.; Neither follows. | 只能推出结论一。; 只能推出结论二。; 两个都能推出。; 两个都推不出。
which_premise: Which statement, if added, makes this conclusion certain? $claim | 补充以下哪项，就一定能得出下面的结论？$claim
by_chain: "Follow the statements: $chain. | 依次推导：$chain。"
by_denial: Denying $claim contradicts the statements. Each other option can be false while they hold. | 否定$claim会与题干矛盾，而其余各项在题干为真时都可能为假。
by_cases: A conclusion follows if denying it contradicts the statements. | 若否定某个结论会与题干矛盾，该结论就能推出。
by_link: $link completes the chain between the two groups in the conclusion. | $link补全了结论中两类对象之间的链条。
