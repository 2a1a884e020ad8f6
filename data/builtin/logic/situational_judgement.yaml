# Model-written wording and world knowledge. The notation is explained in common.yaml.
should:
  - What should $name do? | $name应该怎么做？
  - Which is the right course for $name? | $name的哪种做法最恰当？
dilemmas:
  - situation: $name works in a shop and sees a puddle of oil in a busy aisle. | $name在商店上班，发现人来人往的过道上有一摊油。
    good: Warn people and clean it.; Keep shoppers away until the oil is mopped up. | 提醒顾客并清理。; 先拦住顾客，直到把油擦干净。
    bad: Walk on.; Hide it under paper.; Leave it for the cleaner who comes at night.; Wait to see whether any of the shoppers slips on the oil.; Dim the lights. | 径直走开。; 拿纸盖住。; 留给夜里来的保洁员处理。; 先等一等，看看会不会有顾客踩到滑倒。; 把过道的灯光调暗一些。
    why: The danger is immediate, so people must be protected first. | 危险就在眼前，应先保护他人。
  - situation: $name finds a serious mistake in a report that has just gone to a client. | $name发现刚发给客户的报告里有一处严重错误。
    good: Send a correction now.; Tell the client about the mistake and put it right. | 立即发出更正。; 向客户说明错误并予以改正。
    bad: Say nothing.; Blame a colleague.; Delete the office copy so that nobody finds it.; Wait some months and hope that the client never reads that page.; Take the rest of the week off. | 只字不提。; 推给同事。; 删掉存档，免得被人发现。; 拖上几个月，指望客户不会读到那一页。; 请假回家躲上几天。
    why: The client may act on the wrong report until it is corrected. | 不更正，客户就可能依据错误的报告行事。
  - situation: A caller who claims to be from the bank asks $name for the firm's password. | 有人自称银行职员，打电话向$name索要公司的账户密码。
    good: Refuse and report it.; Hang up and ring the bank on its official number. | 拒绝并上报。; 挂断后拨打银行官方电话核实。
    bad: Give it.; Give half of it.; Send the password by text message instead.; Give the password, provided that the caller promises to keep it secret.; Offer a colleague's password. | 照给。; 只给一半。; 改用短信把密码发过去。; 只要对方答应保密，就把密码告诉对方。; 提供同事的密码。
    why: The caller's identity is unproven, and a password is never to be shared. | 对方身份未经核实，密码也不应外泄。
  - situation: $name, a nurse, notices that a medicine's label has another patient's name. | 护士$name发现药品标签上写的是另一位病人的名字。
    good: Stop and check the order.; Hold the dose until the pharmacy has confirmed it. | 停下来核对医嘱。; 暂不给药，等药房确认后再说。
    bad: Give it anyway.; Tear off the label.; Give half of the dose to be on the safe side.; Write this patient's name on the label and give the medicine as planned.; Ask the patient to guess if it is right. | 照常给药。; 撕掉标签。; 保险起见只给一半的剂量。; 把标签改成这位病人的名字，再按计划给药。; 让病人自己猜是否拿对了。
    why: The wrong medicine can do harm, so the doubt must be settled first. | 用错药会造成伤害，必须先消除疑点。
  - situation: $name is choosing a supplier, and one bidder sends an expensive gift. | $name正在挑选供应商，一家投标方送来了贵重礼物。
    good: Return it and report it.; Decline the gift and judge all the bids on their merits. | 退回并报告。; 谢绝礼物，按标书优劣评判。
    bad: Keep it quietly.; Sell the gift.; Ask the other bidders to send gifts as well.; Give that bidder the contract as a way of saying thank you for the gift.; Share it with the family at home. | 悄悄收下。; 转手卖掉。; 要求其他投标方也来送礼。; 把合同交给这家投标方，以此表示感谢。; 带回家与家人分享。
    why: A gift from a bidder puts the fairness of the choice in doubt. | 收受投标方的礼物会损害评选的公正。
  - situation: $name smells gas on opening the office kitchen in the morning. | $name早上打开单位厨房的门，闻到一股煤气味。
    good: Get out and call for help.; Keep everyone out and ring the gas company from outside. | 撤离并求助。; 拦住众人，到室外给燃气公司打电话。
    bad: Light a match.; Make some tea.; Close the windows and start the day's work.; Spray some air freshener so that colleagues do not notice the smell of gas.; Switch on every light to look around. | 点根火柴。; 先烧水泡茶。; 关紧窗户，照常开始工作。; 喷一些空气清新剂，免得同事们闻到煤气的味道。; 打开所有电灯查看。
    why: Any spark could ignite the gas. | 任何火花都可能引燃煤气。
  - situation: $name sees that the team will miss Friday's deadline by several days. | $name发现团队无法在周五如期交付，要晚好几天。
    good: Tell the manager now.; Warn the client early and agree on a new date. | 马上告知主管。; 及早通知客户并商定新的日期。
    bad: Ignore it.; Fake the results.; Report that everything is going according to plan.; Stop answering the client's messages until all of the work has been finished.; Skip the safety tests in secret. | 置之不理。; 伪造结果。; 汇报说一切都在按计划进行。; 在全部工作完成之前，不再回复客户的消息。; 偷偷省掉安全测试。
    why: Early notice lets others change their plans. | 及早告知，别人才来得及调整计划。
  - situation: $name, a guard in a park, meets a small child who is lost and crying. | 公园保安$name遇到一个走失后正在哭的小孩。
    good: Stay and radio for help.; Stay with the child and have the parents called. | 陪着孩子并呼叫支援。; 守在孩子身边，请广播站寻找家长。
    bad: Walk away.; Scold the child.; Tell the child to search along the main road.; Hand the child to the first stranger who offers to take the child home.; Finish the patrol and come back later. | 转身离开。; 训斥孩子。; 让孩子自己到大马路上去找。; 把孩子交给第一个表示愿意带走孩子的陌生人。; 巡逻完再回来看看。
    why: The child must be kept safe until the parents are found. | 找到家长之前必须保证孩子的安全。

follows: $name works $job and must follow the first rule that applies. | $name在$job工作，须按最先适用的一条规定办理。
rule: ($n) If $signs, $action. | ($n)若$signs，则$action。
otherwise: If none applies, $action. | 若都不适用，则$action。
also: " and  | 且"
now: In today's case $signs, and none of the other conditions holds. | 今天的情况是：$signs，其余条件均不成立。
first_match: "Taking the rules in order leads to this one: $rule | 按顺序对照，应适用这一条：$rule"
desks:
  - job: at a returns desk | 退货柜台
    signs: the box is open; the receipt is missing; the item was on sale; the buyer is a member; the item is scratched | 包装已拆; 小票丢失; 商品是特价品; 顾客是会员; 商品有划痕
    actions: give a refund; offer a voucher; call the manager; exchange the item; send it for inspection | 退款; 发代金券; 请示经理; 换货; 送去检验
  - job: in a mail room | 收发室
    signs: the letter is urgent; the sender is unknown; the envelope is damp; the postage is short; the letter is from abroad | 信件加急; 寄件人不明; 信封受潮; 邮资不足; 信件来自国外
    actions: deliver it by hand; return it; call security; hold it for a day; put it in the tray | 专人送达; 退回; 通知保安; 暂存一天; 放入信格
  - job: on a help line | 客服中心
    signs: the caller is new; the bill is overdue; the fault is recurring; the contract is ending; the caller is a business | 来电者是新客户; 账单逾期; 故障反复出现; 合同即将到期; 来电者是企业
    actions: book a visit; transfer the call; open a ticket; offer a discount; send the guide | 预约上门; 转接电话; 建立工单; 给予折扣; 发送指南

watch: Which case best fits what all three have in common, and so most needs $name's attention? | 哪种情况最符合这三起事件的共同点，最值得$name留意？
in_common: "All three have only this in common: $shared. | 三起事件仅有的共同点是：$shared。"
beats:
  - opening: $name, a police officer, reviews three break-ins. | 民警$name在分析三起盗窃案。
    case: a $a $b, $c | $c，$b的$a
    features:
      - pharmacy; jeweller's; phone shop; bakery | 药店; 珠宝店; 手机店; 面包店
      - by the river; near the station; in the old town; by the park | 河边; 车站附近; 老城区; 公园旁
      - at dawn; at noon; at midnight; at dusk | 清晨; 中午; 午夜; 傍晚
  - opening: $name, an inspector, reviews three batches that failed. | 质检员$name在分析三批不合格产品。
    case: $a from $b, made on the $c | $b$c生产的$a
    features:
      - valves; hinges; springs; bolts | 阀门; 铰链; 弹簧; 螺栓
      - the north plant; the south plant; the new plant; the old plant | 北厂; 南厂; 新厂区; 老厂区
      - day shift; night shift; weekend shift; holiday shift | 白班; 夜班; 周末班; 假日班
  - opening: $name, an auditor, reviews three false expense claims. | 审计员$name在分析三笔虚假报销。
    case: a $a bill from $b, paid $c | $b$c支付的$a
    features:
      - taxi; hotel; restaurant; printing | 车费; 住宿费; 餐费; 印刷费
      - sales; research; marketing; legal | 销售部; 研发部; 市场部; 法务部
      - in cash; by card; by transfer; by cheque | 用现金; 刷卡; 转账; 用支票

manual: A $machine has one fault. Its manual lists all the signs of each. | 一台$machine出了一处故障，手册列出了每种故障的全部征兆。
causes: $fault causes $signs. | $fault会引起$signs。
finds: $name notices $signs. | $name发现有$signs。
rules_out: There is no $signs. | 可以确定没有$signs。
which_fault: Which fault best explains this? | 哪种故障最能解释这一情况？
nothing_else: No other fault fits what was found. | 其他故障都与所见不符。
machines:
  - name: pump | 水泵
    faults: a worn seal; a loose bolt; a blocked filter; a bent shaft; a cracked valve | 密封圈磨损; 螺栓松动; 滤网堵塞; 转轴弯曲; 阀门开裂
    signs: noise; dripping; overheating; shaking; low pressure | 异响; 滴漏; 过热; 抖动; 压力不足
  - name: printer | 打印机
    faults: a dirty roller; a loose cable; an old drum; a weak motor; a faulty sensor | 滚轮脏污; 线缆松动; 硒鼓老化; 电机无力; 传感器失灵
    signs: streaking; jamming; beeping; fading; slow printing | 条纹; 卡纸; 蜂鸣; 字迹变淡; 打印缓慢
  - name: tractor | 拖拉机
    faults: a slack belt; a bad plug; dirty fuel; a leaking hose; a worn clutch | 皮带松弛; 火花塞损坏; 燃油不净; 软管泄漏; 离合器磨损
    signs: smoke; stalling; rattling; power loss; hard starting | 冒烟; 熄火; 异响; 动力下降; 启动困难
