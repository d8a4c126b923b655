//! One row, one state and one event past the limits.

use fsm_runtime::fsm;

macro_rules! doubling_rows {
    ([$_:tt $($times:tt)*] $($rows:tt)*) => { doubling_rows!([$($times)*] $($rows)* $($rows)*); };
    ([] $($rows:tt)*) => {
        fsm! { machine Rows; states { A } transitions { $($rows)* A after 1.0 => A } }
    };
}
doubling_rows!([2 4 8 16 32 64 128 256 512 1024 2048 4096 8192 16384] A if false => A,);

macro_rules! as_states_and_as_events {
    ($($name:tt)*) => {
        fsm! { machine States; states { $($name),* } transitions {} }
        fsm! { machine Events; states { A } events { $($name),* } transitions {} }
    };
}
as_states_and_as_events! {
    Aaa Aab Aac Aad Aae Aaf Aag Aah Aai Aaj Aak Aal Aam Aan Aao Aap Aaq Aar Aas Aat Aau Aav Aaw
    Aax Aay Aaz Aba Abb Abc Abd Abe Abf Abg Abh Abi Abj Abk Abl Abm Abn Abo Abp Abq Abr Abs Abt
    Abu Abv Abw Abx Aby Abz Aca Acb Acc Acd Ace Acf Acg Ach Aci Acj Ack Acl Acm Acn Aco Acp Acq
    Acr Acs Act Acu Acv Acw Acx Acy Acz Ada Adb Adc Add Ade Adf Adg Adh Adi Adj Adk Adl Adm Adn
    Ado Adp Adq Adr Ads Adt Adu Adv Adw Adx Ady Adz Aea Aeb Aec Aed Aee Aef Aeg Aeh Aei Aej Aek
    Ael Aem Aen Aeo Aep Aeq Aer Aes Aet Aeu Aev Aew Aex Aey Aez Afa Afb Afc Afd Afe Aff Afg Afh
    Afi Afj Afk Afl Afm Afn Afo Afp Afq Afr Afs Aft Afu Afv Afw Afx Afy Afz Aga Agb Agc Agd Age
    Agf Agg Agh Agi Agj Agk Agl Agm Agn Ago Agp Agq Agr Ags Agt Agu Agv Agw Agx Agy Agz Aha Ahb
    Ahc Ahd Ahe Ahf Ahg Ahh Ahi Ahj Ahk Ahl Ahm Ahn Aho Ahp Ahq Ahr Ahs Aht Ahu Ahv Ahw Ahx Ahy
    Ahz Aia Aib Aic Aid Aie Aif Aig Aih Aii Aij Aik Ail Aim Ain Aio Aip Aiq Air Ais Ait Aiu Aiv
    Aiw Aix Aiy Aiz Aja Ajb Ajc Ajd Aje Ajf Ajg Ajh Aji Ajj Ajk Ajl Ajm Ajn Ajo Ajp Ajq Ajr Ajs
    Ajt Aju Ajv Ajw Ajx Ajy Ajz Aka Akb Akc Akd Ake Akf Akg Akh Aki Akj Akk Akl Akm Akn Ako Akp
    Akq Akr Aks Akt Aku Akv Akw Akx Aky Akz Ala Alb Alc Ald Ale Alf Alg Alh Ali Alj Alk All Alm
    Aln Alo Alp Alq Alr Als Alt Alu Alv Alw Alx Aly Alz Ama Amb Amc Amd Ame Amf Amg Amh Ami Amj
    Amk Aml Amm Amn Amo Amp Amq Amr Ams Amt Amu Amv Amw Amx Amy Amz Ana Anb Anc And Ane Anf Ang
    Anh Ani Anj Ank Anl Anm Ann Ano Anp Anq Anr Ans Ant Anu Anv Anw Anx Any Anz Aoa Aob Aoc Aod
    Aoe Aof Aog Aoh Aoi Aoj Aok Aol Aom Aon Aoo Aop Aoq Aor Aos Aot Aou Aov Aow Aox Aoy Aoz Apa
    Apb Apc Apd Ape Apf Apg Aph Api Apj Apk Apl Apm Apn Apo App Apq Apr Aps Apt Apu Apv Apw Apx
    Apy Apz Aqa Aqb Aqc Aqd Aqe Aqf Aqg Aqh Aqi Aqj Aqk Aql Aqm Aqn Aqo Aqp Aqq Aqr Aqs Aqt Aqu
    Aqv Aqw Aqx Aqy Aqz Ara Arb Arc Ard Are Arf Arg Arh Ari Arj Ark Arl Arm Arn Aro Arp Arq Arr
    Ars Art Aru Arv Arw Arx Ary Arz Asa Asb Asc Asd Ase Asf Asg Ash Asi Asj Ask Asl Asm Asn Aso
    Asp Asq Asr Ass Ast Asu Asv Asw Asx Asy Asz Ata Atb Atc Atd Ate Atf Atg Ath Ati Atj Atk Atl
    Atm Atn Ato Atp Atq Atr Ats Att Atu Atv Atw Atx Aty Atz Aua Aub Auc Aud Aue Auf Aug Auh Aui
    Auj Auk Aul Aum Aun Auo Aup Auq Aur Aus Aut Auu Auv Auw Aux Auy Auz Ava Avb Avc Avd Ave Avf
    Avg Avh Avi Avj Avk Avl Avm Avn Avo Avp Avq Avr Avs Avt Avu Avv Avw Avx Avy Avz Awa Awb Awc
    Awd Awe Awf Awg Awh Awi Awj Awk Awl Awm Awn Awo Awp Awq Awr Aws Awt Awu Awv Aww Awx Awy Awz
    Axa Axb Axc Axd Axe Axf Axg Axh Axi Axj Axk Axl Axm Axn Axo Axp Axq Axr Axs Axt Axu Axv Axw
    Axx Axy Axz Aya Ayb Ayc Ayd Aye Ayf Ayg Ayh Ayi Ayj Ayk Ayl Aym Ayn Ayo Ayp Ayq Ayr Ays Ayt
    Ayu Ayv Ayw Ayx Ayy Ayz Aza Azb Azc Azd Aze Azf Azg Azh Azi Azj Azk Azl Azm Azn Azo Azp Azq
    Azr Azs Azt Azu Azv Azw Azx Azy Azz Baa Bab Bac Bad Bae Baf Bag Bah Bai Baj Bak Bal Bam Ban
    Bao Bap Baq Bar Bas Bat Bau Bav Baw Bax Bay Baz Bba Bbb Bbc Bbd Bbe Bbf Bbg Bbh Bbi Bbj Bbk
    Bbl Bbm Bbn Bbo Bbp Bbq Bbr Bbs Bbt Bbu Bbv Bbw Bbx Bby Bbz Bca Bcb Bcc Bcd Bce Bcf Bcg Bch
    Bci Bcj Bck Bcl Bcm Bcn Bco Bcp Bcq Bcr Bcs Bct Bcu Bcv Bcw Bcx Bcy Bcz Bda Bdb Bdc Bdd Bde
    Bdf Bdg Bdh Bdi Bdj Bdk Bdl Bdm Bdn Bdo Bdp Bdq Bdr Bds Bdt Bdu Bdv Bdw Bdx Bdy Bdz Bea Beb
    Bec Bed Bee Bef Beg Beh Bei Bej Bek Bel Bem Ben Beo Bep Beq Ber Bes Bet Beu Bev Bew Bex Bey
    Bez Bfa Bfb Bfc Bfd Bfe Bff Bfg Bfh Bfi Bfj Bfk Bfl Bfm Bfn Bfo Bfp Bfq Bfr Bfs Bft Bfu Bfv
    Bfw Bfx Bfy Bfz Bga Bgb Bgc Bgd Bge Bgf Bgg Bgh Bgi Bgj Bgk Bgl Bgm Bgn Bgo Bgp Bgq Bgr Bgs
    Bgt Bgu Bgv Bgw Bgx Bgy Bgz Bha Bhb Bhc Bhd Bhe Bhf Bhg Bhh Bhi Bhj Bhk Bhl Bhm Bhn Bho Bhp
    Bhq Bhr Bhs Bht Bhu Bhv Bhw Bhx Bhy Bhz Bia Bib Bic Bid Bie Bif Big Bih Bii Bij Bik Bil Bim
    Bin Bio Bip Biq Bir Bis Bit Biu Biv Biw Bix Biy Biz Bja Bjb Bjc Bjd Bje Bjf Bjg Bjh Bji Bjj
    Bjk Bjl Bjm Bjn Bjo Bjp Bjq Bjr Bjs Bjt Bju Bjv Bjw Bjx Bjy Bjz Bka Bkb Bkc Bkd Bke Bkf Bkg
    Bkh Bki Bkj Bkk Bkl Bkm Bkn Bko Bkp Bkq Bkr Bks Bkt Bku Bkv Bkw Bkx Bky Bkz Bla Blb Blc Bld
    Ble Blf Blg Blh Bli Blj Blk Bll Blm Bln Blo Blp Blq Blr Bls Blt Blu Blv Blw Blx Bly Blz Bma
    Bmb Bmc Bmd Bme Bmf Bmg Bmh Bmi Bmj Bmk Bml Bmm Bmn Bmo Bmp Bmq Bmr Bms Bmt Bmu Bmv Bmw Bmx
    Bmy Bmz Bna Bnb Bnc Bnd Bne Bnf Bng Bnh Bni Bnj Bnk Bnl Bnm Bnn Bno Bnp Bnq Bnr Bns Bnt Bnu
    Bnv Bnw Bnx Bny Bnz Boa Bob Boc Bod Boe Bof Bog Boh Boi Boj Bok Bol Bom Bon Boo Bop Boq Bor
    Bos Bot Bou Bov Bow Box Boy Boz Bpa Bpb Bpc Bpd Bpe Bpf Bpg Bph Bpi Bpj Bpk Bpl Bpm Bpn Bpo
    Bpp Bpq Bpr Bps Bpt Bpu Bpv Bpw Bpx Bpy Bpz Bqa Bqb Bqc Bqd Bqe Bqf Bqg Bqh Bqi Bqj Bqk Bql
    Bqm Bqn Bqo Bqp Bqq Bqr Bqs Bqt Bqu Bqv Bqw Bqx Bqy Bqz Bra Brb Brc Brd Bre Brf Brg Brh Bri
    Brj Brk Brl Brm Brn Bro Brp Brq Brr Brs Brt Bru Brv Brw Brx Bry Brz Bsa Bsb Bsc Bsd Bse Bsf
    Bsg Bsh Bsi Bsj Bsk Bsl Bsm Bsn Bso Bsp Bsq Bsr Bss Bst Bsu Bsv Bsw Bsx Bsy Bsz Bta Btb Btc
    Btd Bte Btf Btg Bth Bti Btj Btk Btl Btm Btn Bto Btp Btq Btr Bts Btt Btu Btv Btw Btx Bty Btz
    Bua Bub Buc Bud Bue Buf Bug Buh Bui Buj Buk Bul Bum Bun Buo Bup Buq Bur Bus But Buu Buv Buw
    Bux Buy Buz Bva Bvb Bvc Bvd Bve Bvf Bvg Bvh Bvi Bvj Bvk Bvl Bvm Bvn Bvo Bvp Bvq Bvr Bvs Bvt
    Bvu Bvv Bvw Bvx Bvy Bvz Bwa Bwb Bwc Bwd Bwe Bwf Bwg Bwh Bwi Bwj Bwk Bwl Bwm Bwn Bwo Bwp Bwq
    Bwr Bws Bwt Bwu Bwv Bww Bwx Bwy Bwz Bxa Bxb Bxc Bxd Bxe Bxf Bxg Bxh Bxi Bxj Bxk Bxl Bxm Bxn
    Bxo Bxp Bxq Bxr Bxs Bxt Bxu Bxv Bxw Bxx Bxy Bxz Bya Byb Byc Byd Bye Byf Byg Byh Byi Byj Byk
    Byl Bym Byn Byo Byp Byq Byr Bys Byt Byu Byv Byw Byx Byy Byz Bza Bzb Bzc Bzd Bze Bzf Bzg Bzh
    Bzi Bzj Bzk Bzl Bzm Bzn Bzo Bzp Bzq Bzr Bzs Bzt Bzu Bzv Bzw Bzx Bzy Bzz Caa Cab Cac Cad Cae
    Caf Cag Cah Cai Caj Cak Cal Cam Can Cao Cap Caq Car Cas Cat Cau Cav Caw Cax Cay Caz Cba Cbb
    Cbc Cbd Cbe Cbf Cbg Cbh Cbi Cbj Cbk Cbl Cbm Cbn Cbo Cbp Cbq Cbr Cbs Cbt Cbu Cbv Cbw Cbx Cby
    Cbz Cca Ccb Ccc Ccd Cce Ccf Ccg Cch Cci Ccj Cck Ccl Ccm Ccn Cco Ccp Ccq Ccr Ccs Cct Ccu Ccv
    Ccw Ccx Ccy Ccz Cda Cdb Cdc Cdd Cde Cdf Cdg Cdh Cdi Cdj Cdk Cdl Cdm Cdn Cdo Cdp Cdq Cdr Cds
    Cdt Cdu Cdv Cdw Cdx Cdy Cdz Cea Ceb Cec Ced Cee Cef Ceg Ceh Cei Cej Cek Cel Cem Cen Ceo Cep
    Ceq Cer Ces Cet Ceu Cev Cew Cex Cey Cez Cfa Cfb Cfc Cfd Cfe Cff Cfg Cfh Cfi Cfj Cfk Cfl Cfm
    Cfn Cfo Cfp Cfq Cfr Cfs Cft Cfu Cfv Cfw Cfx Cfy Cfz Cga Cgb Cgc Cgd Cge Cgf Cgg Cgh Cgi Cgj
    Cgk Cgl Cgm Cgn Cgo Cgp Cgq Cgr Cgs Cgt Cgu Cgv Cgw Cgx Cgy Cgz Cha Chb Chc Chd Che Chf Chg
    Chh Chi Chj Chk Chl Chm Chn Cho Chp Chq Chr Chs Cht Chu Chv Chw Chx Chy Chz Cia Cib Cic Cid
    Cie Cif Cig Cih Cii Cij Cik Cil Cim Cin Cio Cip Ciq Cir Cis Cit Ciu Civ Ciw Cix Ciy Ciz Cja
    Cjb Cjc Cjd Cje Cjf Cjg Cjh Cji Cjj Cjk Cjl Cjm Cjn Cjo Cjp Cjq Cjr Cjs Cjt Cju Cjv Cjw Cjx
    Cjy Cjz Cka Ckb Ckc Ckd Cke Ckf Ckg Ckh Cki Ckj Ckk Ckl Ckm Ckn Cko Ckp Ckq Ckr Cks Ckt Cku
    Ckv Ckw Ckx Cky Ckz Cla Clb Clc Cld Cle Clf Clg Clh Cli Clj Clk Cll Clm Cln Clo Clp Clq Clr
    Cls Clt Clu Clv Clw Clx Cly Clz Cma Cmb Cmc Cmd Cme Cmf Cmg Cmh Cmi Cmj Cmk Cml Cmm Cmn Cmo
    Cmp Cmq Cmr Cms Cmt Cmu Cmv Cmw Cmx Cmy Cmz Cna Cnb Cnc Cnd Cne Cnf Cng Cnh Cni Cnj Cnk Cnl
    Cnm Cnn Cno Cnp Cnq Cnr Cns Cnt Cnu Cnv Cnw Cnx Cny Cnz Coa Cob Coc Cod Coe Cof Cog Coh Coi
    Coj Cok Col Com Con Coo Cop Coq Cor Cos Cot Cou Cov Cow Cox Coy Coz Cpa Cpb Cpc Cpd Cpe Cpf
    Cpg Cph Cpi Cpj Cpk Cpl Cpm Cpn Cpo Cpp Cpq Cpr Cps Cpt Cpu Cpv Cpw Cpx Cpy Cpz Cqa Cqb Cqc
    Cqd Cqe Cqf Cqg Cqh Cqi Cqj Cqk Cql Cqm Cqn Cqo Cqp Cqq Cqr Cqs Cqt Cqu Cqv Cqw Cqx Cqy Cqz
    Cra Crb Crc Crd Cre Crf Crg Crh Cri Crj Crk Crl Crm Crn Cro Crp Crq Crr Crs Crt Cru Crv Crw
    Crx Cry Crz Csa Csb Csc Csd Cse Csf Csg Csh Csi Csj Csk Csl Csm Csn Cso Csp Csq Csr Css Cst
    Csu Csv Csw Csx Csy Csz Cta Ctb Ctc Ctd Cte Ctf Ctg Cth Cti Ctj Ctk Ctl Ctm Ctn Cto Ctp Ctq
    Ctr Cts Ctt Ctu Ctv Ctw Ctx Cty Ctz Cua Cub Cuc Cud Cue Cuf Cug Cuh Cui Cuj Cuk Cul Cum Cun
    Cuo Cup Cuq Cur Cus Cut Cuu Cuv Cuw Cux Cuy Cuz Cva Cvb Cvc Cvd Cve Cvf Cvg Cvh Cvi Cvj Cvk
    Cvl Cvm Cvn Cvo Cvp Cvq Cvr Cvs Cvt Cvu Cvv Cvw Cvx Cvy Cvz Cwa Cwb Cwc Cwd Cwe Cwf Cwg Cwh
    Cwi Cwj Cwk Cwl Cwm Cwn Cwo Cwp Cwq Cwr Cws Cwt Cwu Cwv Cww Cwx Cwy Cwz Cxa Cxb Cxc Cxd Cxe
    Cxf Cxg Cxh Cxi Cxj Cxk Cxl Cxm Cxn Cxo Cxp Cxq Cxr Cxs Cxt Cxu Cxv Cxw Cxx Cxy Cxz Cya Cyb
    Cyc Cyd Cye Cyf Cyg Cyh Cyi Cyj Cyk Cyl Cym Cyn Cyo Cyp Cyq Cyr Cys Cyt Cyu Cyv Cyw Cyx Cyy
    Cyz Cza Czb Czc Czd Cze Czf Czg Czh Czi Czj Czk Czl Czm Czn Czo Czp Czq Czr Czs Czt Czu Czv
    Czw Czx Czy Czz Daa Dab Dac Dad Dae Daf Dag Dah Dai Daj Dak Dal Dam Dan Dao Dap Daq Dar Das
    Dat Dau Dav Daw Dax Day Daz Dba Dbb Dbc Dbd Dbe Dbf Dbg Dbh Dbi Dbj Dbk Dbl Dbm Dbn Dbo Dbp
    Dbq Dbr Dbs Dbt Dbu Dbv Dbw Dbx Dby Dbz Dca Dcb Dcc Dcd Dce Dcf Dcg Dch Dci Dcj Dck Dcl Dcm
    Dcn Dco Dcp Dcq Dcr Dcs Dct Dcu Dcv Dcw Dcx Dcy Dcz Dda Ddb Ddc Ddd Dde Ddf Ddg Ddh Ddi Ddj
    Ddk Ddl Ddm Ddn Ddo Ddp Ddq Ddr Dds Ddt Ddu Ddv Ddw Ddx Ddy Ddz Dea Deb Dec Ded Dee Def Deg
    Deh Dei Dej Dek Del Dem Den Deo Dep Deq Der Des Det Deu Dev Dew Dex Dey Dez Dfa Dfb Dfc Dfd
    Dfe Dff Dfg Dfh Dfi Dfj Dfk Dfl Dfm Dfn Dfo Dfp Dfq Dfr Dfs Dft Dfu Dfv Dfw Dfx Dfy Dfz Dga
    Dgb Dgc Dgd Dge Dgf Dgg Dgh Dgi Dgj Dgk Dgl Dgm Dgn Dgo Dgp Dgq Dgr Dgs Dgt Dgu Dgv Dgw Dgx
    Dgy Dgz Dha Dhb Dhc Dhd Dhe Dhf Dhg Dhh Dhi Dhj Dhk Dhl Dhm Dhn Dho Dhp Dhq Dhr Dhs Dht Dhu
    Dhv Dhw Dhx Dhy Dhz Dia Dib Dic Did Die Dif Dig Dih Dii Dij Dik Dil Dim Din Dio Dip Diq Dir
    Dis Dit Diu Div Diw Dix Diy Diz Dja Djb Djc Djd Dje Djf Djg Djh Dji Djj Djk Djl Djm Djn Djo
    Djp Djq Djr Djs Djt Dju Djv Djw Djx Djy Djz Dka Dkb Dkc Dkd Dke Dkf Dkg Dkh Dki Dkj Dkk Dkl
    Dkm Dkn Dko Dkp Dkq Dkr Dks Dkt Dku Dkv Dkw Dkx Dky Dkz Dla Dlb Dlc Dld Dle Dlf Dlg Dlh Dli
    Dlj Dlk Dll Dlm Dln Dlo Dlp Dlq Dlr Dls Dlt Dlu Dlv Dlw Dlx Dly Dlz Dma Dmb Dmc Dmd Dme Dmf
    Dmg Dmh Dmi Dmj Dmk Dml Dmm Dmn Dmo Dmp Dmq Dmr Dms Dmt Dmu Dmv Dmw Dmx Dmy Dmz Dna Dnb Dnc
    Dnd Dne Dnf Dng Dnh Dni Dnj Dnk Dnl Dnm Dnn Dno Dnp Dnq Dnr Dns Dnt Dnu Dnv Dnw Dnx Dny Dnz
    Doa Dob Doc Dod Doe Dof Dog Doh Doi Doj Dok Dol Dom Don Doo Dop Doq Dor Dos Dot Dou Dov Dow
    Dox Doy Doz Dpa Dpb Dpc Dpd Dpe Dpf Dpg Dph Dpi Dpj Dpk Dpl Dpm Dpn Dpo Dpp Dpq Dpr Dps Dpt
    Dpu Dpv Dpw Dpx Dpy Dpz Dqa Dqb Dqc Dqd Dqe Dqf Dqg Dqh Dqi Dqj Dqk Dql Dqm Dqn Dqo Dqp Dqq
    Dqr Dqs Dqt Dqu Dqv Dqw Dqx Dqy Dqz Dra Drb Drc Drd Dre Drf Drg Drh Dri Drj Drk Drl Drm Drn
    Dro Drp Drq Drr Drs Drt Dru Drv Drw Drx Dry Drz Dsa Dsb Dsc Dsd Dse Dsf Dsg Dsh Dsi Dsj Dsk
    Dsl Dsm Dsn Dso Dsp Dsq Dsr Dss Dst Dsu Dsv Dsw Dsx Dsy Dsz Dta Dtb Dtc Dtd Dte Dtf Dtg Dth
    Dti Dtj Dtk Dtl Dtm Dtn Dto Dtp Dtq Dtr Dts Dtt Dtu Dtv Dtw Dtx Dty Dtz Dua Dub Duc Dud Due
    Duf Dug Duh Dui Duj Duk Dul Dum Dun Duo Dup Duq Dur Dus Dut Duu Duv Duw Dux Duy Duz Dva Dvb
    Dvc Dvd Dve Dvf Dvg Dvh Dvi Dvj Dvk Dvl Dvm Dvn Dvo Dvp Dvq Dvr Dvs Dvt Dvu Dvv Dvw Dvx Dvy
    Dvz Dwa Dwb Dwc Dwd Dwe Dwf Dwg Dwh Dwi Dwj Dwk Dwl Dwm Dwn Dwo Dwp Dwq Dwr Dws Dwt Dwu Dwv
    Dww Dwx Dwy Dwz Dxa Dxb Dxc Dxd Dxe Dxf Dxg Dxh Dxi Dxj Dxk Dxl Dxm Dxn Dxo Dxp Dxq Dxr Dxs
    Dxt Dxu Dxv Dxw Dxx Dxy Dxz Dya Dyb Dyc Dyd Dye Dyf Dyg Dyh Dyi Dyj Dyk Dyl Dym Dyn Dyo Dyp
    Dyq Dyr Dys Dyt Dyu Dyv Dyw Dyx Dyy Dyz Dza Dzb Dzc Dzd Dze Dzf Dzg Dzh Dzi Dzj Dzk Dzl Dzm
    Dzn Dzo Dzp Dzq Dzr Dzs Dzt Dzu Dzv Dzw Dzx Dzy Dzz Eaa Eab Eac Ead Eae Eaf Eag Eah Eai Eaj
    Eak Eal Eam Ean Eao Eap Eaq Ear Eas Eat Eau Eav Eaw Eax Eay Eaz Eba Ebb Ebc Ebd Ebe Ebf Ebg
    Ebh Ebi Ebj Ebk Ebl Ebm Ebn Ebo Ebp Ebq Ebr Ebs Ebt Ebu Ebv Ebw Ebx Eby Ebz Eca Ecb Ecc Ecd
    Ece Ecf Ecg Ech Eci Ecj Eck Ecl Ecm Ecn Eco Ecp Ecq Ecr Ecs Ect Ecu Ecv Ecw Ecx Ecy Ecz Eda
    Edb Edc Edd Ede Edf Edg Edh Edi Edj Edk Edl Edm Edn Edo Edp Edq Edr Eds Edt Edu Edv Edw Edx
    Edy Edz Eea Eeb Eec Eed Eee Eef Eeg Eeh Eei Eej Eek Eel Eem Een Eeo Eep Eeq Eer Ees Eet Eeu
    Eev Eew Eex Eey Eez Efa Efb Efc Efd Efe Eff Efg Efh Efi Efj Efk Efl Efm Efn Efo Efp Efq Efr
    Efs Eft Efu Efv Efw Efx Efy Efz Ega Egb Egc Egd Ege Egf Egg Egh Egi Egj Egk Egl Egm Egn Ego
    Egp Egq Egr Egs Egt Egu Egv Egw Egx Egy Egz Eha Ehb Ehc Ehd Ehe Ehf Ehg Ehh Ehi Ehj Ehk Ehl
    Ehm Ehn Eho Ehp Ehq Ehr Ehs Eht Ehu Ehv Ehw Ehx Ehy Ehz Eia Eib Eic Eid Eie Eif Eig Eih Eii
    Eij Eik Eil Eim Ein Eio Eip Eiq Eir Eis Eit Eiu Eiv Eiw Eix Eiy Eiz Eja Ejb Ejc Ejd Eje Ejf
    Ejg Ejh Eji Ejj Ejk Ejl Ejm Ejn Ejo Ejp Ejq Ejr Ejs Ejt Eju Ejv Ejw Ejx Ejy Ejz Eka Ekb Ekc
    Ekd Eke Ekf Ekg Ekh Eki Ekj Ekk Ekl Ekm Ekn Eko Ekp Ekq Ekr Eks Ekt Eku Ekv Ekw Ekx Eky Ekz
    Ela Elb Elc Eld Ele Elf Elg Elh Eli Elj Elk Ell Elm Eln Elo Elp Elq Elr Els Elt Elu Elv Elw
    Elx Ely Elz Ema Emb Emc Emd Eme Emf Emg Emh Emi Emj Emk Eml Emm Emn Emo Emp Emq Emr Ems Emt
    Emu Emv Emw Emx Emy Emz Ena Enb Enc End Ene Enf Eng Enh Eni Enj Enk Enl Enm Enn Eno Enp Enq
    Enr Ens Ent Enu Env Enw Enx Eny Enz Eoa Eob Eoc Eod Eoe Eof Eog Eoh Eoi Eoj Eok Eol Eom Eon
    Eoo Eop Eoq Eor Eos Eot Eou Eov Eow Eox Eoy Eoz Epa Epb Epc Epd Epe Epf Epg Eph Epi Epj Epk
    Epl Epm Epn Epo Epp Epq Epr Eps Ept Epu Epv Epw Epx Epy Epz Eqa Eqb Eqc Eqd Eqe Eqf Eqg Eqh
    Eqi Eqj Eqk Eql Eqm Eqn Eqo Eqp Eqq Eqr Eqs Eqt Equ Eqv Eqw Eqx Eqy Eqz Era Erb Erc Erd Ere
    Erf Erg Erh Eri Erj Erk Erl Erm Ern Ero Erp Erq Err Ers Ert Eru Erv Erw Erx Ery Erz Esa Esb
    Esc Esd Ese Esf Esg Esh Esi Esj Esk Esl Esm Esn Eso Esp Esq Esr Ess Est Esu Esv Esw Esx Esy
    Esz Eta Etb Etc Etd Ete Etf Etg Eth Eti Etj Etk Etl Etm Etn Eto Etp Etq Etr Ets Ett Etu Etv
    Etw Etx Ety Etz Eua Eub Euc Eud Eue Euf Eug Euh Eui Euj Euk Eul Eum Eun Euo Eup Euq Eur Eus
    Eut Euu Euv Euw Eux Euy Euz Eva Evb Evc Evd Eve Evf Evg Evh Evi Evj Evk Evl Evm Evn Evo Evp
    Evq Evr Evs Evt Evu Evv Evw Evx Evy Evz Ewa Ewb Ewc Ewd Ewe Ewf Ewg Ewh Ewi Ewj Ewk Ewl Ewm
    Ewn Ewo Ewp Ewq Ewr Ews Ewt Ewu Ewv Eww Ewx Ewy Ewz Exa Exb Exc Exd Exe Exf Exg Exh Exi Exj
    Exk Exl Exm Exn Exo Exp Exq Exr Exs Ext Exu Exv Exw Exx Exy Exz Eya Eyb Eyc Eyd Eye Eyf Eyg
    Eyh Eyi Eyj Eyk Eyl Eym Eyn Eyo Eyp Eyq Eyr Eys Eyt Eyu Eyv Eyw Eyx Eyy Eyz Eza Ezb Ezc Ezd
    Eze Ezf Ezg Ezh Ezi Ezj Ezk Ezl Ezm Ezn Ezo Ezp Ezq Ezr Ezs Ezt Ezu Ezv Ezw Ezx Ezy Ezz Faa
    Fab Fac Fad Fae Faf Fag Fah Fai Faj Fak Fal Fam Fan Fao Fap Faq Far Fas Fat Fau Fav Faw Fax
    Fay Faz Fba Fbb Fbc Fbd Fbe Fbf Fbg Fbh Fbi Fbj Fbk Fbl Fbm Fbn Fbo Fbp Fbq Fbr Fbs Fbt Fbu
    Fbv Fbw Fbx Fby Fbz Fca Fcb Fcc Fcd Fce Fcf Fcg Fch Fci Fcj Fck Fcl Fcm Fcn Fco Fcp Fcq Fcr
    Fcs Fct Fcu Fcv Fcw Fcx Fcy Fcz Fda Fdb Fdc Fdd Fde Fdf Fdg Fdh Fdi Fdj Fdk Fdl Fdm Fdn Fdo
    Fdp Fdq Fdr Fds Fdt Fdu Fdv Fdw Fdx Fdy Fdz Fea Feb Fec Fed Fee Fef Feg Feh Fei Fej Fek Fel
    Fem Fen Feo Fep Feq Fer Fes Fet Feu Fev Few Fex Fey Fez Ffa Ffb Ffc Ffd Ffe Fff Ffg Ffh Ffi
    Ffj Ffk Ffl Ffm Ffn Ffo Ffp Ffq Ffr Ffs Fft Ffu Ffv Ffw Ffx Ffy Ffz Fga Fgb Fgc Fgd Fge Fgf
    Fgg Fgh Fgi Fgj Fgk Fgl Fgm Fgn Fgo Fgp Fgq Fgr Fgs Fgt Fgu Fgv Fgw Fgx Fgy Fgz Fha Fhb Fhc
    Fhd Fhe Fhf Fhg Fhh Fhi Fhj Fhk Fhl Fhm Fhn Fho Fhp Fhq Fhr Fhs Fht Fhu Fhv Fhw Fhx Fhy Fhz
    Fia Fib Fic Fid Fie Fif Fig Fih Fii Fij Fik Fil Fim Fin Fio Fip Fiq Fir Fis Fit Fiu Fiv Fiw
    Fix Fiy Fiz Fja Fjb Fjc Fjd Fje Fjf Fjg Fjh Fji Fjj Fjk Fjl Fjm Fjn Fjo Fjp Fjq Fjr Fjs Fjt
    Fju Fjv Fjw Fjx Fjy Fjz Fka Fkb Fkc Fkd Fke Fkf Fkg Fkh Fki Fkj Fkk Fkl Fkm Fkn Fko Fkp Fkq
    Fkr Fks Fkt Fku Fkv Fkw Fkx Fky Fkz Fla Flb Flc Fld Fle Flf Flg Flh Fli Flj Flk Fll Flm Fln
    Flo Flp Flq Flr Fls Flt Flu Flv Flw Flx Fly Flz Fma Fmb Fmc Fmd Fme Fmf Fmg Fmh Fmi Fmj Fmk
    Fml Fmm Fmn Fmo Fmp Fmq Fmr Fms Fmt Fmu Fmv Fmw Fmx Fmy Fmz Fna Fnb Fnc Fnd Fne Fnf Fng Fnh
    Fni Fnj Fnk Fnl Fnm Fnn Fno Fnp Fnq Fnr Fns Fnt Fnu Fnv Fnw Fnx Fny Fnz Foa Fob Foc Fod Foe
    Fof Fog Foh Foi Foj Fok Fol Fom Fon Foo Fop Foq For Fos Fot Fou Fov Fow Fox Foy Foz Fpa Fpb
    Fpc Fpd Fpe Fpf Fpg Fph Fpi Fpj Fpk Fpl Fpm Fpn Fpo Fpp Fpq Fpr Fps Fpt Fpu Fpv Fpw Fpx Fpy
    Fpz Fqa Fqb Fqc Fqd Fqe Fqf Fqg Fqh Fqi Fqj Fqk Fql Fqm Fqn Fqo Fqp Fqq Fqr Fqs Fqt Fqu Fqv
    Fqw Fqx Fqy Fqz Fra Frb Frc Frd Fre Frf Frg Frh Fri Frj Frk Frl Frm Frn Fro Frp Frq Frr Frs
    Frt Fru Frv Frw Frx Fry Frz Fsa Fsb Fsc Fsd Fse Fsf Fsg Fsh Fsi Fsj Fsk Fsl Fsm Fsn Fso Fsp
    Fsq Fsr Fss Fst Fsu Fsv Fsw Fsx Fsy Fsz Fta Ftb Ftc Ftd Fte Ftf Ftg Fth Fti Ftj Ftk Ftl Ftm
    Ftn Fto Ftp Ftq Ftr Fts Ftt Ftu Ftv Ftw Ftx Fty Ftz Fua Fub Fuc Fud Fue Fuf Fug Fuh Fui Fuj
    Fuk Ful Fum Fun Fuo Fup Fuq Fur Fus Fut Fuu Fuv Fuw Fux Fuy Fuz Fva Fvb Fvc Fvd Fve Fvf Fvg
    Fvh Fvi Fvj Fvk Fvl Fvm Fvn Fvo Fvp Fvq Fvr Fvs Fvt Fvu Fvv Fvw Fvx Fvy Fvz Fwa Fwb Fwc Fwd
    Fwe Fwf Fwg Fwh Fwi Fwj Fwk Fwl Fwm Fwn Fwo Fwp Fwq Fwr Fws Fwt Fwu Fwv Fww Fwx Fwy Fwz Fxa
    Fxb Fxc Fxd Fxe Fxf Fxg Fxh Fxi Fxj Fxk Fxl Fxm Fxn Fxo Fxp Fxq Fxr Fxs Fxt Fxu Fxv Fxw Fxx
    Fxy Fxz Fya Fyb Fyc Fyd Fye Fyf Fyg Fyh Fyi Fyj Fyk Fyl Fym Fyn Fyo Fyp Fyq Fyr Fys Fyt Fyu
    Fyv Fyw Fyx Fyy Fyz Fza Fzb Fzc Fzd Fze Fzf Fzg Fzh Fzi Fzj Fzk Fzl Fzm Fzn Fzo Fzp Fzq Fzr
    Fzs Fzt Fzu Fzv Fzw Fzx Fzy Fzz Gaa Gab Gac Gad Gae Gaf Gag Gah Gai Gaj Gak Gal Gam Gan Gao
    Gap Gaq Gar Gas Gat Gau Gav Gaw Gax Gay Gaz Gba Gbb Gbc Gbd Gbe Gbf Gbg Gbh Gbi Gbj Gbk Gbl
    Gbm Gbn
    OneTooMany
}

fn main() {}
